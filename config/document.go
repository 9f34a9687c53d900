package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"go.yaml.in/yaml/v3"
)

// maxNesting also ends an alias that refers to the value that holds it.
const maxNesting = 100

// ReadDocument returns the root of a YAML file's one document, or nil if it holds nothing. The limit is in bytes.
func ReadDocument(text []byte, limit int) (root *yaml.Node, err error) {
	if len(text) > limit {
		return nil, fmt.Errorf("the file is larger than the limit of %d bytes", limit)
	}
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, fmt.Errorf("%w; it must be YAML in UTF-8, indented with spaces", err)
		case isNull(document.Content[0]):
		case root != nil:
			return nil, fmt.Errorf("line %d: what comes after a --- line would not be read; remove that line", document.Line)
		default:
			root = document.Content[0]
			if err := checkExpansion(root, limit); err != nil {
				return nil, err
			}
		}
	}
}

// checkExpansion refuses a YAML document that would have more than so many bytes with its aliases written out.
// A few lines of aliases can stand for gigabytes, and whoever reads the nodes follows them all.
func checkExpansion(root *yaml.Node, limit int) error {
	size := 0
	var visit func(node *yaml.Node, depth int) error
	visit = func(node *yaml.Node, depth int) error {
		switch size += 1 + len(node.Value); {
		case size > limit:
			return fmt.Errorf("with its aliases (*name) written out, the file is larger than the limit of %d bytes; use fewer", limit)
		case depth > maxNesting:
			return fmt.Errorf("line %d: values are nested deeper than the limit of %d, or an alias refers to itself", node.Line, maxNesting)
		case node.Kind == yaml.AliasNode:
			return visit(node.Alias, depth+1)
		}
		for _, inner := range node.Content {
			if err := visit(inner, depth+1); err != nil {
				return err
			}
		}
		return nil
	}
	return visit(root, 0)
}
