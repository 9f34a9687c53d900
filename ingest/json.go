package ingest

import (
	"slices"
	"strings"
	"unsafe"

	"github.com/valyala/fastjson"

	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// maxJSONBytes limits a JSON message, which is one record.
const maxJSONBytes = 1 << 20

// maxShapes is how many different lists of keys a decoder remembers.
const maxShapes = 16

// jsonShape is a list of keys, bound once for all the messages that have it.
type jsonShape struct {
	keys    []string
	quoted  []string // nil if they are refused, or any has an escape
	parsers []*dataset.Parser
	refusal *dataset.Refusal
}

// jsonDecoder adds one record a message to rows.
type jsonDecoder struct {
	rows   *rows
	parser fastjson.Parser
	shapes []*jsonShape
	last   *jsonShape
	keys   []string
	values []*fastjson.Value
	text   []byte
}

// view is the text of bytes that do not change while it is in use. Parsers copy what they keep.
func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

func (d *jsonDecoder) add(message []byte) *dataset.Refusal {
	if len(message) > maxJSONBytes {
		return dataset.Refuse(dataset.TooLarge, "a JSON message of %d bytes is over the limit of %d", len(message), maxJSONBytes)
	}
	if d.last != nil {
		if d.last.addPlain(view(message), d.rows.count) {
			d.rows.count++
			return nil
		}
		d.rows.truncate(d.rows.count)
	}
	value, err := d.parser.ParseBytes(message)
	if err != nil && strings.Contains(err.Error(), "too big depth") { // the library has no value for this error
		return dataset.Refuse(dataset.TooLarge, "the JSON is nested deeper than the limit of %d", fastjson.MaxDepth)
	} else if err != nil {
		return dataset.Refuse(dataset.Malformed, "not JSON: %.120s", err.Error())
	}
	object, err := value.Object()
	if err != nil {
		return dataset.Refuse(dataset.Malformed, "a JSON message must be one object; send many records as Arrow")
	}
	d.keys, d.values = d.keys[:0], d.values[:0]
	object.Visit(func(key []byte, value *fastjson.Value) {
		d.keys, d.values = append(d.keys, view(key)), append(d.values, value)
	})
	shape := d.shape()
	if shape.refusal != nil {
		return shape.refusal
	}
	d.last = shape
	row := d.rows.count
	for i, parser := range shape.parsers {
		if parser == nil {
			continue
		}
		parser.PadTo(row) // earlier messages may have lacked this key
		text := d.values[i].GetStringBytes()
		if kind := d.values[i].Type(); kind != fastjson.TypeString && kind != fastjson.TypeNull {
			d.text = d.values[i].MarshalTo(d.text[:0])
			text = d.text
		}
		d.rows.refuse(row, parser.Parse(view(text)))
	}
	d.rows.count++
	return nil
}

func (d *jsonDecoder) shape() *jsonShape {
	for _, shape := range d.shapes {
		if slices.Equal(shape.keys, d.keys) {
			return shape
		}
	}
	shape := &jsonShape{}
	for _, key := range d.keys {
		shape.keys = append(shape.keys, string([]byte(key)))
	}
	if bound, err := bind(d.rows.table.Schema, shape.keys); err != nil {
		shape.refusal = refuseColumns(err)
	} else {
		shape.parsers = d.rows.parsersFor(bound)
		if !strings.ContainsAny(strings.Join(shape.keys, ""), `"\`) {
			for _, key := range shape.keys {
				shape.quoted = append(shape.quoted, `"`+key+`"`)
			}
		}
	}
	d.shapes = append(d.shapes[max(0, len(d.shapes)-maxShapes+1):], shape)
	return shape
}
