package trainer

// withClassifiers adds the kinds that are usually fitted to classes.
func withClassifiers(kinds map[string]map[string]param) map[string]map[string]param {
	kinds["logistic"] = map[string]param{
		"epochs": count(5, 1, 10_000),
		"rate":   number(0.01, 1e-7, 1),
		"l2":     number(0.01, 0, 1),
	}
	kinds["xgboost"] = map[string]param{
		"trees":        count(100, 1, 20_000),
		"depth":        count(3, 1, 12),
		"min_leaf":     count(50, 1, 1e7),
		"bins":         count(64, 2, 1024),
		"rate":         number(0.1, 1e-7, 1),
		"column_share": number(0.5, 0.001, 1),
		"row_share":    number(0.8, 0.001, 1),
		"l2":           number(1, 0, 1e9),
	}
	kinds["forest"] = map[string]param{
		"trees":        count(100, 1, 2000),
		"depth":        count(8, 1, 12),
		"min_leaf":     count(50, 1, 1e7),
		"column_share": number(0.12, 0.001, 1),
		"tree_rows":    count(8000, 2, 1e9),
	}
	kinds["dense"] = with(networkParams(2, 32, 3e-3), map[string]param{"dropout": number(0.2, 0, 0.9)})
	return kinds
}

// GivesChance reports whether a kind's score is the chance that the target is above 0, as it is for the better class
// and for the better half of any other label.
func GivesChance(kind string, labelIsClass bool) bool {
	switch kind {
	case "logistic", "xgboost", "dense":
		return true
	case "forest", "gbdt": // which predict the target's mean
		return labelIsClass
	}
	return false
}
