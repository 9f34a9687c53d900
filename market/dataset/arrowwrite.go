package dataset

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/dailyalpha/dailyalpha/market"
)

var arrowTypes = [...]arrow.DataType{
	Number:  arrow.PrimitiveTypes.Float64,
	Text:    arrow.BinaryTypes.String,
	Date:    arrow.FixedWidthTypes.Date32,
	Time:    &arrow.TimestampType{Unit: arrow.Millisecond, TimeZone: "Asia/Shanghai"},
	Symbol:  arrow.BinaryTypes.String,
	Flag:    arrow.FixedWidthTypes.Boolean,
	Integer: arrow.PrimitiveTypes.Int64,
}

// ArrowSchema returns the table's columns as Arrow fields.
func (t *Table) ArrowSchema() *arrow.Schema {
	fields := make([]arrow.Field, len(t.Columns))
	for i, column := range t.Columns {
		fields[i] = arrow.Field{Name: column.Name, Type: arrowTypes[column.Type], Nullable: column.Nullable}
	}
	return arrow.NewSchema(fields, nil)
}

// Arrow returns the table as a record batch that shares its numbers, and needs no release.
func (t *Table) Arrow() arrow.RecordBatch {
	arrays := make([]arrow.Array, len(t.Columns))
	for i, column := range t.Columns {
		valid, nulls := column.validity()
		buffers := []*memory.Buffer{valid}
		for _, values := range column.arrowValues() {
			buffers = append(buffers, memory.NewBufferBytes(values))
		}
		arrays[i] = array.MakeFromData(array.NewData(arrowTypes[column.Type], t.Len(), buffers, nil, nulls, 0))
	}
	return array.NewRecordBatch(t.ArrowSchema(), arrays, int64(t.Len()))
}

func (c *Column) validity() (bitmap *memory.Buffer, nulls int) {
	if !c.Nullable {
		return nil, 0
	}
	bits := bitsWhere(c.Len(), func(row int) bool { return !c.IsNull(row) })
	return memory.NewBufferBytes(bits), c.Len() - bitutil.CountSetBits(bits, 0, c.Len())
}

func bitsWhere(rows int, isSet func(row int) bool) []byte {
	bits := make([]byte, bitutil.BytesForBits(int64(rows)))
	for row := range rows {
		if isSet(row) {
			bitutil.SetBit(bits, row)
		}
	}
	return bits
}

// arrowValues returns the buffers that follow the validity bitmap in the layout of the column's Arrow type.
func (c *Column) arrowValues() [][]byte {
	switch c.Type {
	case Number:
		return [][]byte{arrow.GetBytes(c.Numbers)}
	case Integer:
		return [][]byte{arrow.GetBytes(c.Ints)}
	case Date:
		return [][]byte{arrow.GetBytes(Convert[int32](c.Ints))}
	case Flag:
		return [][]byte{bitsWhere(len(c.Ints), func(row int) bool { return c.Ints[row] == 1 })}
	case Time:
		milliseconds := make([]int64, len(c.Ints))
		for row, seconds := range c.Ints {
			milliseconds[row] = seconds * 1000
		}
		return [][]byte{arrow.GetBytes(milliseconds)}
	}
	offsets, text := make([]int32, c.Len()+1), make([]byte, 0, len("600000.SH")*c.Len())
	for row := range c.Len() {
		if c.Type == Symbol {
			text = market.Symbol(c.Ints[row]).AppendTo(text)
		} else {
			text = append(text, c.Texts[row]...)
		}
		offsets[row+1] = int32(len(text))
	}
	return [][]byte{arrow.GetBytes(offsets), text}
}
