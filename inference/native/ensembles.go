package native

import (
	"slices"

	"github.com/dailyalpha/dailyalpha/inference/onnx"
)

type attributes = map[string]onnx.Attribute

// ensembleReaders give no trees unless a node adds up one float32 target over splits by < or ≤.
var ensembleReaders = map[string]func(attributes) ensemble{
	"ai.onnx.ml.TreeEnsemble":          readEnsemble,
	"ai.onnx.ml.TreeEnsembleRegressor": readRegressor,
}

// readEnsemble reads the operator that the trainer writes. Its splits and leaves are numbered apart.
func readEnsemble(a attributes) ensemble {
	const atMost, below, sum = 0, 1, 1
	aggregate, aggregates := a["aggregate_function"]
	columns, thresholds, modes := a["nodes_featureids"].Ints(), a["nodes_splits"].Tensor().Floats(), a["nodes_modes"].Tensor().Bytes()
	left, leftIsLeaf := a["nodes_truenodeids"].Ints(), a["nodes_trueleafs"].Ints()
	right, rightIsLeaf := a["nodes_falsenodeids"].Ints(), a["nodes_falseleafs"].Ints()
	weights, targets := a["leaf_weights"].Tensor().Floats(), a["leaf_targetids"].Ints()
	if a["n_targets"].Int() != 1 || a["post_transform"].Int() != 0 || aggregates && aggregate.Int() != sum ||
		!allEqual(len(columns), len(thresholds), len(modes), len(left), len(leftIsLeaf), len(right), len(rightIsLeaf)) ||
		len(targets) != len(weights) || !allEqual(0, targets...) || slices.ContainsFunc(modes, func(mode byte) bool { return mode > below }) {
		return ensemble{}
	}
	rowOf := func(index, isLeaf int64) int {
		switch {
		case isLeaf != 0 && index >= 0:
			return len(columns) + int(index)
		case index >= int64(len(columns)):
			return -1
		}
		return int(index)
	}
	var e ensemble
	for i, column := range columns {
		e.rows = append(e.rows, treeRow{
			strict: modes[i] != atMost, column: column, value: thresholds[i],
			left: rowOf(left[i], leftIsLeaf[i]), right: rowOf(right[i], rightIsLeaf[i]),
		})
	}
	for _, weight := range weights {
		e.rows = append(e.rows, treeRow{isLeaf: true, value: weight})
	}
	for _, root := range a["tree_roots"].Ints() {
		e.roots = append(e.roots, rowOf(root, 0))
	}
	return e
}

// readRegressor reads the older operator, which converters write. A node is known by its tree and an id within it.
func readRegressor(a attributes) ensemble {
	trees, ids, modes := a["nodes_treeids"].Ints(), a["nodes_nodeids"].Ints(), a["nodes_modes"].Texts()
	columns, thresholds := a["nodes_featureids"].Ints(), a["nodes_values"].Floats()
	left, right := a["nodes_truenodeids"].Ints(), a["nodes_falsenodeids"].Ints()
	if !isPlainSum(a) || !allEqual(len(trees), len(ids), len(modes), len(columns), len(thresholds), len(left), len(right)) {
		return ensemble{}
	}
	positions := make(map[[2]int64]int, len(ids)) // from 1
	for i, id := range ids {
		positions[[2]int64{trees[i], id}] = i + 1
	}
	rowOf := func(tree, id int64) int { return positions[[2]int64{tree, id}] - 1 }

	var e ensemble
	for i, mode := range modes {
		if i == 0 || trees[i] != trees[i-1] {
			e.roots = append(e.roots, i)
		}
		switch mode {
		case "LEAF":
			e.rows = append(e.rows, treeRow{isLeaf: true})
		case "BRANCH_LEQ", "BRANCH_LT":
			e.rows = append(e.rows, treeRow{
				strict: mode == "BRANCH_LT", column: columns[i], value: thresholds[i],
				left: rowOf(trees[i], left[i]), right: rowOf(trees[i], right[i]),
			})
		default:
			return ensemble{}
		}
	}
	leafTrees, leafIDs, weights := a["target_treeids"].Ints(), a["target_nodeids"].Ints(), a["target_weights"].Floats()
	if len(positions) != len(ids) || !allEqual(len(weights), len(leafTrees), len(leafIDs)) {
		return ensemble{}
	}
	for i, weight := range weights {
		row := rowOf(leafTrees[i], leafIDs[i])
		if row < 0 || !e.rows[row].isLeaf || e.rows[row].value != 0 {
			return ensemble{}
		}
		e.rows[row].value = weight
	}
	for _, base := range a["base_values"].Floats() {
		e.base = base
	}
	return e
}

func isPlainSum(regressor attributes) bool {
	_, hasTensorBase := regressor["base_values_as_tensor"]
	return !hasTensorBase && len(regressor["base_values"].Floats()) <= 1 &&
		regressor["n_targets"].Int() == 1 && allEqual(0, regressor["target_ids"].Ints()...) &&
		slices.Contains([]string{"", "NONE"}, regressor["post_transform"].Text()) &&
		slices.Contains([]string{"", "SUM"}, regressor["aggregate_function"].Text())
}

func allEqual[T comparable](first T, others ...T) bool {
	return !slices.ContainsFunc(others, func(other T) bool { return other != first })
}
