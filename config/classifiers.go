package config

// classifiers returns the four monthly classifiers, and the forest that predicts five days' returns.
func classifiers() map[string]Model {
	models := map[string]Model{}
	for kind, grid := range map[string]map[string][]float64{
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
