package config

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/dailyalpha/dailyalpha/market"
)

// overlay changes only what the document names. Decoding it whole would reset a built-in signal of which one
// field is given, and its errors would speak of Go types and not of settings.
func overlay(s *Settings, root *yaml.Node) error { return set(reflect.ValueOf(s).Elem(), root, "") }

func isNull(node *yaml.Node) bool { return node.Tag == "!!null" }

func set(target reflect.Value, node *yaml.Node, path string) error {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	kind := target.Kind()
	switch {
	case node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 && isQuantity(target):
		return fmt.Errorf("line %d: %s must be %s, without quotes", node.Line, path, describe(target.Interface()))
	case kind == reflect.Slice:
		return setList(target, node, path)
	case kind != reflect.Struct && kind != reflect.Map:
		return setValue(target, decimal(target, node), path)
	case isNull(node): // a heading with everything below it commented out
		return nil
	case target.Type() == reflect.TypeFor[Secret]() && node.Kind != yaml.MappingNode:
		return fmt.Errorf("line %d: %s takes {env: NAME} or {file: PATH}, never the password itself", node.Line, path)
	case node.Kind != yaml.MappingNode:
		return fmt.Errorf("line %d: %s must hold lines of the form name: value", node.Line, cmp.Or(path, "the file"))
	case target.Type() == reflect.TypeFor[Grid]():
		target.SetZero()
	}
	seen := map[string]bool{}
	for i := 0; i < len(node.Content); i += 2 {
		key, value := node.Content[i], node.Content[i+1]
		full := strings.TrimPrefix(path+"."+key.Value, ".")
		if seen[key.Value] {
			return fmt.Errorf("line %d: %s is set twice", key.Line, full)
		}
		seen[key.Value] = true
		if kind == reflect.Map {
			if err := setEntry(target, key.Value, value, full); err != nil {
				return err
			}
			continue
		}
		field, known := fieldNamed(target, key.Value)
		if !field.IsValid() {
			return fmt.Errorf("line %d: unknown setting %s; the settings there are %s", key.Line, full, strings.Join(known, ", "))
		}
		if err := set(field, value, full); err != nil {
			return err
		}
	}
	return nil
}

func setList(target reflect.Value, node *yaml.Node, path string) error {
	err := setValue(target, node, path)
	if err == nil && target.Len() > maxListItems {
		return fmt.Errorf("line %d: %s has more than the limit of %d items", node.Line, path, maxListItems)
	}
	return err
}

func isQuantity(target reflect.Value) bool {
	return target.Kind() == reflect.Int || target.Kind() == reflect.Float64
}

var zeroPadded = regexp.MustCompile(`^([-+]?)0+([0-9]+)$`)

// decimal takes the leading zeros off a number, since YAML would read 060 as the octal 48.
func decimal(target reflect.Value, node *yaml.Node) *yaml.Node {
	if isQuantity(target) && zeroPadded.MatchString(node.Value) {
		return &yaml.Node{Kind: yaml.ScalarNode, Line: node.Line, Value: zeroPadded.ReplaceAllString(node.Value, "$1$2")}
	}
	return node
}

func fieldNamed(target reflect.Value, name string) (field reflect.Value, known []string) {
	for i := range target.NumField() {
		tag := target.Type().Field(i).Tag.Get("yaml")
		if known = append(known, tag); tag == name {
			field = target.Field(i)
		}
	}
	return field, known
}

func setEntry(target reflect.Value, name string, node *yaml.Node, path string) error {
	if target.IsNil() {
		target.Set(reflect.MakeMap(target.Type()))
	}
	key, entry := reflect.ValueOf(name), reflect.New(target.Type().Elem()).Elem()
	if existing := target.MapIndex(key); existing.IsValid() {
		entry.Set(existing)
	} else if signal, ok := reflect.TypeAssert[*Signal](entry.Addr()); ok {
		*signal = NewSignal()
	} else if model, ok := reflect.TypeAssert[*Model](entry.Addr()); ok {
		*model = newModel("")
	}
	err := set(entry, node, path)
	target.SetMapIndex(key, entry)
	return err
}

func setValue(target reflect.Value, node *yaml.Node, path string) error {
	if target.Type() == reflect.TypeFor[[]string]() && node.Kind == yaml.ScalarNode && !isNull(node) {
		target.Set(reflect.ValueOf(strings.Fields(strings.ReplaceAll(node.Value, ",", " "))))
		return nil
	}
	// The decoder would cut 2.5 to 2.
	fractional := target.CanInt() && node.Tag == "!!float"
	if isNull(node) || fractional || node.Decode(target.Addr().Interface()) != nil {
		return fmt.Errorf("line %d: %s must be %s", node.Line, path, describe(target.Interface()))
	}
	return nil
}

func describe(example any) string {
	switch example.(type) {
	case time.Duration:
		return "a length of time, such as 500ms, 5s or 72h"
	case market.Date:
		return "a date, such as 2024-01-31"
	case int:
		return "a whole number"
	case float64:
		return "a number"
	case bool:
		return "true or false"
	case []string, []float64:
		return "a list, such as [a, b]"
	}
	return "text"
}
