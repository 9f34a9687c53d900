package report

import (
	"encoding"
	"encoding/json"
	"io"
	"reflect"
	"slices"
	"strings"
)

// WriteJSON writes a value as encoding/json would, but with null for a float that is not finite, which that refuses,
// and [] for a nil slice. Of the options of a tag it knows omitempty and omitzero, which here mean the same.
func WriteJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(finite(reflect.ValueOf(value)))
}

// finite returns a value that encodes as v does, with nil in the place of each float that is not finite.
func finite(v reflect.Value) any {
	if !v.IsValid() {
		return nil
	}
	switch v.Interface().(type) {
	case json.Marshaler, encoding.TextMarshaler:
		return v.Interface()
	}
	switch v.Kind() {
	case reflect.Float32, reflect.Float64:
		if !isFinite(v.Float()) {
			return nil
		}
	case reflect.Pointer, reflect.Interface:
		return finite(v.Elem())
	case reflect.Slice, reflect.Array:
		items := make([]any, v.Len())
		for i := range items {
			items[i] = finite(v.Index(i))
		}
		return items
	case reflect.Map:
		entries := reflect.MakeMap(reflect.MapOf(v.Type().Key(), reflect.TypeFor[any]()))
		for key, value := range v.Seq2() {
			entry := finite(value)
			entries.SetMapIndex(key, reflect.ValueOf(&entry).Elem())
		}
		return entries.Interface()
	case reflect.Struct:
		return membersOf(v)
	default:
	}
	return v.Interface()
}

type member struct {
	name  string
	value any
}

// object keeps a struct's fields in their order.
type object []member

func membersOf(v reflect.Value) (members object) {
	for field, value := range v.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		empty := value.IsZero() || slices.Contains([]reflect.Kind{reflect.Slice, reflect.Map}, value.Kind()) && value.Len() == 0
		switch inner := reflect.Indirect(value); {
		case field.Anonymous && name == "" && inner.Kind() == reflect.Struct:
			members = append(members, membersOf(inner)...)
		case !field.IsExported(), name == "-", empty && (field.Anonymous || strings.Contains(options, "omit")):
		case name == "":
			members = append(members, member{field.Name, finite(value)})
		default:
			members = append(members, member{name, finite(value)})
		}
	}
	return members
}

func (o object) MarshalJSON() ([]byte, error) {
	parts := make([]string, len(o))
	for i, m := range o {
		name, _ := json.Marshal(m.name) // a string always encodes
		value, err := json.Marshal(m.value)
		if err != nil {
			return nil, err
		}
		parts[i] = string(name) + ":" + string(value)
	}
	return []byte("{" + strings.Join(parts, ",") + "}"), nil
}
