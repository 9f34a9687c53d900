package config

import (
	"fmt"

	"go.yaml.in/yaml/v3"
)

// maxNesting also ends an alias that refers to the value that holds it.
const maxNesting = 100

// CheckExpansion refuses a YAML document that would have more than so many bytes with its aliases written out.
// A few lines of aliases can stand for gigabytes, and whoever reads the nodes follows them all.
func CheckExpansion(root *yaml.Node, limit int) error {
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
