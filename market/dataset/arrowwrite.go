package dataset

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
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

// Arrow returns the table as a record batch in Go's own memory, which needs no release.
func (t *Table) Arrow() arrow.RecordBatch {
	arrays := make([]arrow.Array, len(t.Columns))
	for i, column := range t.Columns {
		arrays[i] = column.arrow()
	}
	return array.NewRecordBatch(t.ArrowSchema(), arrays, int64(t.Len()))
}

func (c *Column) arrow() arrow.Array {
	valid := make([]bool, c.Len())
	for row := range valid {
		valid[row] = !c.IsNull(row)
	}
	builder := array.NewBuilder(memory.NewGoAllocator(), arrowTypes[c.Type])
	switch builder := builder.(type) {
	case *array.Float64Builder:
		builder.AppendValues(c.Numbers, valid)
	case *array.Int64Builder:
		builder.AppendValues(c.Ints, valid)
	case *array.Date32Builder:
		builder.AppendValues(Convert[arrow.Date32](c.Ints), valid)
	case *array.TimestampBuilder:
		builder.AppendValues(mapped(c.Ints, func(s int64) arrow.Timestamp { return arrow.Timestamp(s * 1000) }), valid)
	case *array.BooleanBuilder:
		builder.AppendValues(mapped(c.Ints, func(flag int64) bool { return flag == 1 }), valid)
	case *array.StringBuilder:
		builder.Reserve(len(valid))
		for row := range valid {
			if valid[row] {
				builder.Append(c.Format(row))
			} else {
				builder.AppendNull()
			}
		}
	}
	return builder.NewArray()
}

func mapped[T any](values []int64, change func(int64) T) []T {
	changed := make([]T, len(values))
	for i, value := range values {
		changed[i] = change(value)
	}
	return changed
}
