package adapt_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/dailyalpha/dailyalpha/inference/adapt"
	"github.com/dailyalpha/dailyalpha/inference/bundle"
	"github.com/dailyalpha/dailyalpha/inference/onnx"
	"github.com/dailyalpha/dailyalpha/internal/must"
)

var (
	window = bundle.Input{FeatureSet: "window", Shape: []int{3, 2}}
	mood   = bundle.Input{FeatureSet: "mood", Shape: []int{4}, PerDay: true}
)

func value(name string, dims ...int64) onnx.Value { return onnx.Value{Name: name, Dims: dims} }

func TestAGraphThatMeetsTheContractKeepsItsBytes(t *testing.T) {
	m := onnx.New(17,
		[]onnx.Value{value("x", onnx.Open, onnx.Open, 2), value("weights", 2), value("day", 1, 4)},
		[]onnx.Value{value("hidden", onnx.Open, 8), value("deviation", onnx.Open), value("score", onnx.Open)})
	m.Initializers = []onnx.Tensor{onnx.FloatTensor("weights", []float32{1, 2}, 2)}
	g := must.Get(adapt.Fit(m.Encode(), []bundle.Input{window, mood}))
	if !bytes.Equal(g.Encoded, m.Encode()) || g.Inputs[0].Name != "x" || g.Inputs[1].Name != "day" || g.Outputs != (bundle.Outputs{Score: "score", Deviation: "deviation"}) {
		t.Errorf("got %+v and %+v", g.Inputs, g.Outputs)
	}
}

func TestOutputsThatAreNotOneScoreAreRefused(t *testing.T) {
	for want, outputs := range map[string][]onnx.Value{
		"name one score":     {value("label", onnx.Open), value("probabilities", onnx.Open, 2)},
		"[2] values a stock": {value("logits", onnx.Open, 2)},
	} {
		_, err := adapt.Fit(onnx.New(17, []onnx.Value{value("x", onnx.Open, 6)}, outputs).Encode(), []bundle.Input{window})
		must.Fail(t, err, want)
	}
}

// A user's file is fitted before ONNX Runtime has checked it.
func FuzzAGraphIsRefusedOrFittedIntoOneThatParses(f *testing.F) {
	f.Add(onnx.New(17, []onnx.Value{value("x", onnx.Open, 3, 2)}, []onnx.Value{value("y", onnx.Open, 1)}).Encode())
	f.Add(onnx.New(17, []onnx.Value{value("x", onnx.Open, 6)}, []onnx.Value{value("y")}).Encode())
	f.Fuzz(func(t *testing.T, encoded []byte) {
		g, err := adapt.Fit(encoded, []bundle.Input{window})
		if err != nil {
			return
		}
		if !slices.ContainsFunc(must.Get(onnx.Parse(g.Encoded)).Outputs, func(v onnx.Value) bool { return v.Name == g.Outputs.Score }) {
			t.Fatalf("it has no output %q", g.Outputs.Score)
		}
	})
}
