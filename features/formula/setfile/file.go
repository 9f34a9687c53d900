package setfile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/dailyalpha/dailyalpha/config"
)

// file reads YAML nodes strictly, and says where in the text a fault is.
type file struct {
	path  string
	lines []string
}

type entry struct{ key, value *yaml.Node }

// open returns no root for a file that holds nothing.
func open(path string, text []byte) (*file, *yaml.Node, error) {
	root, err := config.ReadDocument(text, MaxBytes)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	if text, _, err = transform.Bytes(textunicode.BOMOverride(transform.Nop), text); err != nil {
		return nil, nil, fmt.Errorf("%s: %w; save it as UTF-8", path, err)
	}
	return &file{path: path, lines: strings.Split(string(text), "\n")}, root, nil
}

func isEmpty(node *yaml.Node) bool { return node == nil || node.Tag == "!!null" }

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// entries reads a mapping in the order in which it is written.
func (f *file) entries(node *yaml.Node, what string) ([]entry, error) {
	if isEmpty(node) {
		return nil, nil
	}
	if node.Kind != yaml.MappingNode {
		return nil, f.refuse(node, "%s must hold lines of the form name: value", what)
	}
	var entries []entry
	seen := map[string]bool{}
	for pair := range slices.Chunk(node.Content, 2) {
		if seen[pair[0].Value] {
			return nil, f.refuse(pair[0], "%s is given twice", pair[0].Value)
		}
		seen[pair[0].Value], entries = true, append(entries, entry{pair[0], resolve(pair[1])})
	}
	return entries, nil
}

// settings reads a mapping whose keys must be among the known ones.
func (f *file) settings(node *yaml.Node, what string, known ...string) (map[string]*yaml.Node, error) {
	entries, err := f.entries(node, what)
	settings := map[string]*yaml.Node{}
	for _, e := range entries {
		if !slices.Contains(known, e.key.Value) {
			return nil, f.unknown(e.key, what, known)
		}
		settings[e.key.Value] = e.value
	}
	return settings, err
}

// items reads a list, or a single item without its brackets.
func items(node *yaml.Node) (list []*yaml.Node) {
	if isEmpty(node) {
		return nil
	}
	if node.Kind != yaml.SequenceNode {
		return []*yaml.Node{node}
	}
	for _, item := range node.Content {
		list = append(list, resolve(item))
	}
	return list
}

// count reads a whole number from 1 up, or gives 0 if the setting is not there.
func (f *file) count(node *yaml.Node, what string, most int) (int, error) {
	if node == nil {
		return 0, nil
	}
	n, err := strconv.Atoi(node.Value)
	if err != nil || n < 1 || n > most {
		return 0, f.refuse(node, "%s must be a whole number from 1 to %d", what, most)
	}
	return n, nil
}

func (f *file) unknown(node *yaml.Node, what string, known []string) error {
	return f.refuse(node, "%q is unknown in %s, which takes %s", node.Value, what, strings.Join(known, ", "))
}

func (f *file) refuse(node *yaml.Node, format string, args ...any) error {
	return f.refuseAt(node.Line, node.Column, fmt.Sprintf(format, args...))
}

func (f *file) refuseAt(line, column int, problem string) error {
	return fmt.Errorf("%s:%d:%d: %s", f.path, line, column, problem)
}

// locate finds in the file a column of a scalar, or the place just after its last character. The scalar may be quoted
// or folded over lines, which changes its spaces but not the count of its other characters.
func (f *file) locate(node *yaml.Node, column int) (line, fileColumn int) {
	value := []rune(strings.TrimRightFunc(node.Value, unicode.IsSpace))
	beyond := min(1, max(0, column-len(value)))
	left := len([]rune(strings.Join(strings.Fields(string(value[:min(column, len(value))])), "")))
	line, skip := node.Line, node.Column-1
	switch {
	case left == 0:
		return node.Line, node.Column
	case node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		line, skip = line+1, 0
	case node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		skip++
	}
	for ; line <= len(f.lines); line, skip = line+1, 0 {
		for i, char := range []rune(f.lines[line-1]) {
			if i < skip || unicode.IsSpace(char) {
				continue
			}
			if left--; left == 0 {
				return line, i + 1 + beyond
			}
		}
	}
	return node.Line, node.Column
}
