package onnx

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func sample() *Model {
	m := New(17, []Value{{"x", []int64{Open, 2}}}, []Value{{Name: "y"}})
	m.Initializers = []Tensor{FloatTensor("w", []float32{1.5, -2}, 2), IntTensor("unused", []int64{-7})}
	m.Nodes = []Node{
		NewNode("Neg", []string{"product"}, []string{"y"}), // out of order on purpose
		NewNode("Mul", []string{"x", "w"}, []string{"product"}),
		NewNode("Gather", []string{"x", "unused"}, []string{"dead"}, Int("axis", -1)),
	}
	return m
}

func mustParse(t *testing.T, encoded []byte) *Model {
	t.Helper()
	m, err := Parse(encoded)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestAModelReadsBackAsItWasBuilt(t *testing.T) {
	m := mustParse(t, sample().Encode())
	if m.Opset != 17 || !slices.Equal(m.Inputs[0].Dims, []int64{Open, 2}) || m.Outputs[0].Dims != nil {
		t.Errorf("opset %d, inputs %v, outputs %v", m.Opset, m.Inputs, m.Outputs)
	}
	if !slices.Equal(m.Initializers[0].Floats(), []float32{1.5, -2}) || !slices.Equal(m.Initializers[1].Ints(), []int64{-7}) {
		t.Error("the constants changed")
	}
	if m.Initializers[0].Ints() != nil || m.Initializers[1].Floats() != nil {
		t.Error("a constant was read as another type")
	}
	if axis := m.Nodes[2].Attributes()["axis"].Int(); axis != -1 {
		t.Errorf("axis is %d", axis)
	}
}

func TestUnknownFieldsSurviveAnEdit(t *testing.T) {
	m := sample()
	m.Nodes[0].encoded = appendBytes(m.Nodes[0].encoded, 901, "in a node")
	m.graph = appendBytes(m.graph, 902, "in the graph")
	edited := mustParse(t, appendBytes(m.Encode(), 903, "in the model"))
	part, _ := edited.Part(nil, []string{"y"})
	for _, text := range []string{"in a node", "in the graph", "in the model"} {
		if !bytes.Contains(part.Encode(), []byte(text)) {
			t.Errorf("the field %s was lost", text)
		}
	}
}

func TestAPartKeepsOnlyWhatItsOutputsNeed(t *testing.T) {
	part, used := sample().Part([]Value{{Name: "spare"}}, []string{"y"})
	m := mustParse(t, part.Encode())
	if len(m.Nodes) != 2 || m.Nodes[1].Op != "Mul" || len(m.Initializers) != 1 || m.Initializers[0].Name != "w" || used != nil {
		t.Errorf("%d nodes, %d initializers and %v are left", len(m.Nodes), len(m.Initializers), used)
	}

	m.Nodes = m.Nodes[:1]
	part, used = m.Part([]Value{{Name: "product"}}, []string{"y"})
	if m = mustParse(t, part.Encode()); !slices.Equal(used, []string{"product"}) || len(m.Inputs) != 2 || m.Initializers != nil {
		t.Errorf("it uses %v, and has the inputs %v", used, m.Inputs)
	}
}

func TestASubgraphIsNoticed(t *testing.T) {
	m := sample()
	m.Nodes = append(m.Nodes, NewNode("If", []string{"x"}, []string{"z"}, newAttribute("then_branch", 5, appendBytes(nil, attrGraph, ""))))
	if sample().HasSubgraph() || !m.HasSubgraph() {
		t.Error("only the model with an If has one")
	}
}

func TestTypedFieldsAreReadLikeRawBytes(t *testing.T) {
	header := func(kind int64) []byte { return appendInts(appendBytes(nil, tensorDims, []byte{2}), tensorType, kind) }
	floats := parseTensor(appendBytes(header(float32Type), tensorFloats, []byte{0, 0, 0x80, 0x3f, 0, 0, 0, 0xc0}))
	ints := parseTensor(appendBytes(header(int64Type), tensorInts, []byte{3, 4}))
	if !slices.Equal(floats.Floats(), []float32{1, -2}) || !slices.Equal(ints.Ints(), []int64{3, 4}) {
		t.Errorf("got %v and %v", floats.Floats(), ints.Ints())
	}
	if FloatTensor("short", []float32{1}, 1<<32, 1<<32).Floats() != nil {
		t.Error("a tensor shorter than its dimensions was read")
	}
}

func TestWeightsInAnotherFileAreRefused(t *testing.T) {
	m := sample()
	m.Initializers[0].encoded = appendInts(m.Initializers[0].encoded, tensorLocation, 1)
	if _, err := Parse(m.Encode()); err == nil || !strings.Contains(err.Error(), "another file") {
		t.Errorf("got %v", err)
	}
}

func TestWhateverParsesCanBeWrittenAndParsedAgain(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		damaged := sample().Encode()
		damaged[rapid.IntRange(0, len(damaged)-1).Draw(t, "at")] = rapid.Byte().Draw(t, "value")
		m, err := Parse(damaged)
		if err != nil {
			return
		}
		part, _ := m.Part(nil, []string{"y"})
		if _, err := Parse(part.Encode()); err != nil {
			t.Fatal(err)
		}
	})
}
