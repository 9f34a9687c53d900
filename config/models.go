package config

import "maps"

// builtInModels returns the models that can be trained without any settings.
func builtInModels() map[string]Model {
	models := alpha10Models()
	maps.Copy(models, vaeModels())
	maps.Copy(models, classifierModels())
	for _, kind := range []string{"mlp", "gbdt", "gru", "agru"} {
		models[kind] = newModel(kind)
	}
	return models
}

// IsBuiltInModel reports whether a model is defined without any settings.
func IsBuiltInModel(name string) bool {
	_, found := builtInModels()[name]
	return found
}

// alpha10Models were chosen by fitting up to 2014 and comparing on 2015 and 2016. An annealed rate needs no
// validation days to stop at, so they learn right up to the last known label.
func alpha10Models() map[string]Model {
	models := map[string]Model{}
	add := func(name, kind, label string, seeds, every int, params map[string]float64, features ...string) {
		m := NewModel(kind, features...)
		m.Label, m.Seeds, m.Every, m.ValidationDays, m.Params = label, seeds, every, 0, params
		models[name] = m
	}
	for name, label := range map[string]string{"pv_mlp": "return10", "pv_mlp_neutral": "return10_size_neutral"} {
		add(name, "mlp", label, 3, 1, map[string]float64{
			"layers": 2, "epochs": 2, "rate": 0.002, "dropout": 0.05, "anneal": 1, "stocks": 1024, "top_weight": 0.15,
		}, "pricevolume", "behaviour")
	}
	add("bar_gru", "gru", "return10_size_neutral", 2, 1,
		map[string]float64{"epochs": 2, "rate": 0.004, "anneal": 1, "stocks": 1024, "top_weight": 0.15}, "bars30")
	add("pv_gbdt", "gbdt", "return10", 1, 4,
		map[string]float64{"trees": 500, "column_share": 0.2, "row_share": 0.5}, "pricevolume", "behaviour")
	return models
}

// vaeModels read the daily branch alone, and only the styles that come from bars.
func vaeModels() map[string]Model {
	models := map[string]Model{}
	state := []string{"market_returns", "market_indicators"}
	for kind, ofDay := range map[string][]string{"vae": nil, "vae_market": state, "vae_adversarial": state, "vae_regimes": {"market_regimes"}} {
		m := NewModel(kind, append([]string{"signature_daily", "price_styles"}, ofDay...)...)
		m.Label, m.Years, m.Every = "return20", 5, 4
		m.Params = map[string]float64{"epochs": 8, "rate": 0.002, "anneal": 1, "stocks": 1024}
		models[kind] = m
	}
	return models
}

// classifierModels returns the four monthly classifiers, and the forest that predicts five days' returns.
func classifierModels() map[string]Model {
	models := map[string]Model{}
	for kind, grid := range map[string]Grid{
		"logistic": {"l2": {0.001, 0.1}},
		"xgboost":  {"depth": {3, 5}},
		"forest":   {"depth": {5, 8}},
		"dense":    {"dropout": {0.2, 0.5}},
	} {
		m := NewModel(kind, "factors70")
		m.Label, m.Years, m.ValidationDays, m.Tune = "month_class", 6, 0, grid
		models[kind] = m
	}
	m := NewModel("forest", "forest18")
	m.Label, m.Years, m.ValidationDays, m.RefitYears = "return5", 7, 0, 2
	m.Params = map[string]float64{"column_share": 0.34, "tree_rows": 30_000, "min_leaf": 100}
	models["forest18"] = m
	return models
}
