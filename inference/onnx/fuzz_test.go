package onnx

import (
	"bytes"
	"testing"
)

func TestATruncatedFileIsRefused(t *testing.T) {
	whole := sample().Encode()
	for length := range len(whole) {
		if m, err := Parse(whole[:length]); err == nil {
			t.Fatalf("%d of %d bytes gave %d nodes", length, len(whole), len(m.Nodes))
		}
	}
}

func FuzzAFileIsRefusedOrCanBeReadAndWrittenAgain(f *testing.F) {
	f.Add(sample().Encode())
	f.Fuzz(func(t *testing.T, encoded []byte) {
		m, err := Parse(encoded)
		if err != nil {
			return
		}
		for _, node := range m.Nodes {
			for _, attribute := range node.Attributes() {
				_, _, _, _ = attribute.Int(), attribute.Ints(), attribute.Texts(), attribute.Tensor().Floats()
			}
		}
		for _, tensor := range m.Initializers {
			if values := max(len(tensor.Floats()), len(tensor.Ints())); values > len(encoded) {
				t.Fatalf("%d bytes gave %d values", len(encoded), values)
			}
		}
		part, _ := m.Part(nil, []string{"y"})
		if written := part.Encode(); !bytes.Equal(mustParse(t, written).Encode(), written) {
			t.Fatal("it changes each time that it is written")
		}
	})
}
