package dataset

import (
	"math"
	"strconv"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/dailyalpha/dailyalpha/market"
)

// ParseArrow appends every value of an Arrow array, and reports those it cannot read by their row in the column.
// Types without a direct conversion go through their text, so 20240131 is a date and a dictionary is its values.
func (p *Parser) ParseArrow(values arrow.Array, refuse func(row int, refusal *Refusal)) {
	start, count := p.Len(), values.Len()
	if values.NullN() == 0 && p.appendUsual(values) {
		return
	}
	p.PadTo(start + count)
	if values.NullN() == count {
		return
	}
	if number := numberReader(values); number != nil && p.Type == Number {
		fill(p.Numbers[start:], values, func(i int) float64 { return Canonical(number(i)) })
		return
	}
	if integer := intReader(values, p.Type); integer != nil {
		fill(p.Ints[start:], values, integer)
		return
	}
	p.Truncate(start) // the room stays
	text := textReader(values)
	for i := range count {
		if values.IsNull(i) {
			p.PadTo(start + i + 1)
		} else if refusal := p.Parse(text(i)); refusal != nil {
			refuse(start+i, refusal)
		}
	}
}

// appendUsual takes the three kinds of column that make up nearly all data, without a call for each value. None may be absent.
func (p *Parser) appendUsual(values arrow.Array) bool {
	start := p.Len()
	switch values := values.(type) {
	case *array.Float64:
		if p.Type == Number {
			for _, value := range values.Float64Values() {
				p.Numbers = append(p.Numbers, Canonical(value))
			}
		}
	case *array.Date32:
		if p.Type == Date {
			for _, day := range values.Date32Values() {
				p.Ints = append(p.Ints, int64(day))
			}
		}
	case *array.String:
		for i := 0; p.Type == Symbol && i < values.Len(); i++ {
			symbol, err := market.ParseSymbol(values.Value(i))
			if err != nil || values.ValueLen(i) > MaxTextBytes {
				p.Truncate(start)
				break
			}
			p.Ints = append(p.Ints, int64(symbol))
		}
	}
	return p.Len() > start
}

func fill[T any](into []T, values arrow.Array, value func(i int) T) {
	dense := values.NullN() == 0
	for i := range into {
		if dense || values.IsValid(i) {
			into[i] = value(i)
		}
	}
}

func textReader(values arrow.Array) func(int) string {
	switch values := values.(type) {
	case *array.Dictionary:
		text := textReader(values.Dictionary())
		return func(i int) string { return text(values.GetValueIndex(i)) }
	case array.BinaryLike: // ClickHouse and older writers do not mark their strings as text
		if raw, ok := values.(interface{ ValueString(int) string }); ok {
			return raw.ValueString
		}
	case *array.FixedSizeBinary:
		return func(i int) string { return string(values.Value(i)) }
	case *array.Float64: // pandas holds whole numbers so once one is missing
		return func(i int) string { return strconv.FormatFloat(values.Value(i), 'f', -1, 64) }
	}
	return values.ValueStr
}

// numberReader leaves float32 to its text: 10.52 must not become 10.520000458.
func numberReader(values arrow.Array) func(int) float64 {
	switch values := values.(type) {
	case *array.Float64:
		return values.Value
	case *array.Int64:
		return func(i int) float64 { return float64(values.Value(i)) }
	case *array.Decimal128:
		// Dividing two exact numbers rounds once, as reading the decimal's text does.
		if decimal := values.DataType().(*arrow.Decimal128Type); decimal.Precision <= 15 && decimal.Scale >= 0 {
			scale := math.Pow10(int(decimal.Scale))
			return func(i int) float64 { return float64(int64(values.Value(i).LowBits())) / scale }
		}
	}
	return nil
}

func intReader(values arrow.Array, want Type) func(int) int64 {
	switch values := values.(type) {
	case *array.Date32:
		if want == Date {
			return func(i int) int64 { return int64(values.Value(i)) }
		}
	case *array.Boolean:
		if want == Flag {
			return func(i int) int64 { return FlagOf(values.Value(i)) }
		}
	case *array.Int64:
		if want == Integer {
			return values.Value
		}
	case *array.Timestamp:
		seconds := secondsReader(values)
		switch want {
		case Time:
			return seconds
		case Date:
			return func(i int) int64 { return int64(market.DateOfUnix(seconds(i))) }
		}
	}
	return nil
}

// secondsReader gives Unix seconds. A timestamp without a zone is a wall clock, taken to hang in Shanghai.
func secondsReader(values *array.Timestamp) func(int) int64 {
	kind := values.DataType().(*arrow.TimestampType)
	perSecond := int64(arrow.Second.Multiplier() / kind.Unit.Multiplier())
	var shift int64
	if kind.TimeZone == "" {
		shift = market.Date(0).At(0, 0).Unix()
	}
	return func(i int) int64 { return int64(values.Value(i))/perSecond + shift }
}
