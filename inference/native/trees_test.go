package native_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/dailyalpha/dailyalpha/inference/kernel"
	"github.com/dailyalpha/dailyalpha/inference/native"
	"github.com/dailyalpha/dailyalpha/inference/onnx"
	"github.com/dailyalpha/dailyalpha/internal/must"
)

// Full trees of this many splits are numbered as a heap: the children of i are 2i + 1 and 2i + 2, and the leaves come last.
const trees, splits, columns = 9, 7, steps*width + 2

// treeGraph flattens and joins two inputs. Their values lie on the thresholds, or one float32 either side.
func treeGraph() (g *graph, joined string) {
	g = newGraph(17)
	flat := g.op("Flatten", []string{g.input(stocks, steps, width)})
	joined = g.op("Concat", []string{flat, g.op("Reshape", []string{g.input(stocks, 1, 2), g.ints([]int64{-1, 2}, 2)})}, onnx.Int("axis", 1))
	for _, input := range g.feed {
		for i := range input.Values {
			on := g.threshold()
			input.Values[i] = math.Nextafter32(on, on+float32(g.random.IntN(3)-1))
		}
	}
	return g, joined
}

func (g *graph) threshold() float32 { return float32(g.random.IntN(3) - 1) }

// withChanges puts each change in the place of the attribute of its name.
func withChanges(attributes, changes []onnx.Attribute) []onnx.Attribute {
	var result []onnx.Attribute
	for _, attribute := range onnx.NewNode("", nil, nil, slices.Concat(attributes, changes)...).Attributes() {
		result = append(result, attribute)
	}
	return result
}

func (g *graph) ensemble(x string, changes ...onnx.Attribute) {
	var roots, features []int64
	var children, isLeaf [2][]int64
	var thresholds, weights []float32
	var modes []byte
	for tree := range int64(trees) {
		roots = append(roots, tree*splits)
		for i := range int64(splits) {
			features, thresholds = append(features, g.random.Int64N(columns)), append(thresholds, g.threshold())
			modes = append(modes, byte(g.random.IntN(2)))
			for side := range 2 {
				child, leaf := tree*splits+2*i+1+int64(side), int64(0)
				if i >= splits/2 {
					child, leaf, weights = int64(len(weights)), 1, append(weights, g.random.Float32())
				}
				children[side], isLeaf[side] = append(children[side], child), append(isLeaf[side], leaf)
			}
		}
	}
	g.mlOpset = 5
	g.output(g.op("ai.onnx.ml.TreeEnsemble", []string{x}, withChanges([]onnx.Attribute{
		onnx.Int("n_targets", 1), onnx.Ints("tree_roots", roots...), onnx.Ints("nodes_featureids", features...),
		onnx.TensorAttribute("nodes_splits", onnx.FloatTensor("", thresholds, trees*splits)),
		onnx.TensorAttribute("nodes_modes", onnx.ByteTensor("", modes, trees*splits)),
		onnx.Ints("nodes_truenodeids", children[0]...), onnx.Ints("nodes_trueleafs", isLeaf[0]...),
		onnx.Ints("nodes_falsenodeids", children[1]...), onnx.Ints("nodes_falseleafs", isLeaf[1]...),
		onnx.Ints("leaf_targetids", make([]int64, len(weights))...),
		onnx.TensorAttribute("leaf_weights", onnx.FloatTensor("", weights, int64(len(weights)))),
	}, changes)...), stocks, 1)
}

func (g *graph) regressor(x string, changes ...onnx.Attribute) {
	var treeIDs, ids, features, left, right, leafTrees, leafIDs []int64
	var thresholds, weights []float32
	var modes []string
	for tree := range int64(trees) {
		treeSplits := min(tree, 1) * splits // the first is a lone leaf
		for i := range 2*treeSplits + 1 {
			treeIDs, ids = append(treeIDs, tree), append(ids, i)
			features, thresholds = append(features, g.random.Int64N(columns)), append(thresholds, g.threshold())
			if i < treeSplits {
				left, right = append(left, 2*i+1), append(right, 2*i+2)
				modes = append(modes, []string{"BRANCH_LEQ", "BRANCH_LT"}[g.random.IntN(2)])
				continue
			}
			left, right, modes = append(left, 0), append(right, 0), append(modes, "LEAF")
			leafTrees, leafIDs, weights = append(leafTrees, tree), append(leafIDs, i), append(weights, g.random.Float32())
		}
	}
	g.output(g.op("ai.onnx.ml.TreeEnsembleRegressor", []string{x}, withChanges([]onnx.Attribute{
		onnx.Int("n_targets", 1), onnx.Ints("nodes_treeids", treeIDs...), onnx.Ints("nodes_nodeids", ids...),
		onnx.Ints("nodes_featureids", features...), onnx.Floats("nodes_values", thresholds...), onnx.Texts("nodes_modes", modes...),
		onnx.Ints("nodes_truenodeids", left...), onnx.Ints("nodes_falsenodeids", right...), onnx.Floats("base_values", 0.3),
		onnx.Ints("target_treeids", leafTrees...), onnx.Ints("target_nodeids", leafIDs...),
		onnx.Ints("target_ids", make([]int64, len(weights))...), onnx.Floats("target_weights", weights...),
	}, changes)...), stocks, 1)
}

var treeOperators = map[string]func(*graph, string, ...onnx.Attribute){"ensemble": (*graph).ensemble, "regressor": (*graph).regressor}

func TestTreesGiveTheStockOperatorsBitsOnAndBesideTheirThresholds(t *testing.T) {
	for name, add := range treeOperators {
		t.Run(name, func(t *testing.T) {
			g, x := treeGraph()
			for range 10 {
				add(g, x)
			}
			g.checkAgainstStock(t, 10, 0)
		})
	}
}

func TestTreesOnComputedValuesKeepTheirRulesForMissingOnes(t *testing.T) {
	for _, add := range treeOperators {
		g, x := treeGraph()
		add(g, g.op("Sqrt", []string{x}))
		g.checkAgainstStock(t, 0, 0)
	}
}

func TestOtherTreesStayWithTheStockOperator(t *testing.T) {
	all := func(value int64, count int) []int64 { return slices.Repeat([]int64{value}, count) }
	const rows = 1 + (trees-1)*(2*splits+1)
	for name, changes := range map[string][]onnx.Attribute{
		"ensemble": {
			onnx.Int("n_targets", 2), onnx.Int("aggregate_function", 0), onnx.Int("post_transform", 2),
			onnx.TensorAttribute("nodes_modes", onnx.ByteTensor("", slices.Repeat([]byte{2}, trees*splits), trees*splits)),
			onnx.Ints("nodes_truenodeids", all(0, trees*splits)...), onnx.Ints("nodes_featureids", all(-1, trees*splits)...),
			onnx.Ints("tree_roots", trees*splits), onnx.Ints("nodes_falseleafs", 1),
		},
		"regressor": {
			onnx.Int("n_targets", 2), onnx.Text("aggregate_function", "AVERAGE"), onnx.Text("post_transform", "LOGISTIC"),
			onnx.Texts("nodes_modes", slices.Repeat([]string{"BRANCH_EQ"}, rows)...),
			onnx.Ints("nodes_truenodeids", all(0, rows)...), onnx.Ints("nodes_falsenodeids", all(99, rows)...),
			onnx.TensorAttribute("base_values_as_tensor", onnx.FloatTensor("", []float32{1}, 1)), onnx.Floats("target_weights", 1),
		},
	} {
		for i, change := range changes {
			t.Run(fmt.Sprint(name, i), func(t *testing.T) {
				g, x := treeGraph()
				treeOperators[name](g, x, change)
				g.split(t, 0)
			})
		}
	}
}

func TestTreesThatReadPastTheirRowsAreAnError(t *testing.T) {
	if !kernel.Available() {
		t.Skip("ONNX Runtime gives this error itself")
	}
	g, x := treeGraph()
	g.ensemble(x, onnx.Ints("nodes_featureids", slices.Repeat([]int64{columns}, trees*splits)...))
	_, err := g.run(t, g.split(t, 1))
	must.Fail(t, err, "read 24 columns, and are given 23")
}

// A user's file is split before ONNX Runtime has checked it.
func FuzzAGraphIsSplitWithoutACrash(f *testing.F) {
	for _, add := range treeOperators {
		g, x := treeGraph()
		add(g, x)
		f.Add(g.encode(), g.Outputs[0].Name)
	}
	g := usualAttention.graph()
	f.Add(g.encode(), g.Outputs[0].Name)
	f.Fuzz(func(t *testing.T, encoded []byte, output string) {
		plan, err := native.Split(encoded, []string{"input0", "input1"}, []string{output})
		if err == nil && plan.Kernels() > len(must.Get(onnx.Parse(encoded)).Nodes) {
			t.Fatalf("it has %d kernels, which is more than its nodes", plan.Kernels())
		}
	})
}
