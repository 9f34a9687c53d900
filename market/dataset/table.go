package dataset

import "github.com/dailyalpha/dailyalpha/market"

// Table holds records of one dataset, column by column. It has every field of its schema, in order,
// and then any further columns of an open schema. Tables share memory, so a filled one is never changed.
type Table struct {
	Schema  *Schema
	Columns []*Column
}

// NewTable returns an empty table.
func NewTable(schema *Schema) *Table {
	t := &Table{Schema: schema, Columns: make([]*Column, len(schema.Fields))}
	for i, field := range schema.Fields {
		t.Columns[i] = &Column{Field: field}
	}
	return t
}

// EmptyLike returns an empty table with the same columns, to be filled.
func (t *Table) EmptyLike() *Table {
	return t.derive(func(c *Column) *Column { return &Column{Field: c.Field} })
}

// Len returns the number of records.
func (t *Table) Len() int { return t.Columns[0].Len() }

// Column returns the column of that name, or nil.
func (t *Table) Column(name string) *Column {
	for _, column := range t.Columns {
		if column.Name == name {
			return column
		}
	}
	return nil
}

// Numbers returns the values of a Number column that the schema has.
func (t *Table) Numbers(name string) []float64 { return t.Column(name).Numbers }

// Ints returns the values of a column that the schema has and that is neither Number nor Text.
func (t *Table) Ints(name string) []int64 { return t.Column(name).Ints }

// Texts returns the values of a Text column that the schema has.
func (t *Table) Texts(name string) []string { return t.Column(name).Texts }

// Extend returns the further numeric column of that name, adding it if need be.
func (t *Table) Extend(name string) *Column {
	column := t.Column(name)
	if column == nil {
		column = &Column{Field: optional(name, Number)}
		t.Columns = append(t.Columns, column)
	}
	return column
}

// Append adds a record while a table is being filled. It takes a value for each of the first fields, as a
// float64, string, bool, int, int64, market.Date or market.Symbol, or nil; the remaining fields are absent.
func (t *Table) Append(values ...any) {
	rows := t.Len() + 1
	for i, value := range values {
		column := t.Columns[i]
		switch value := value.(type) {
		case float64:
			column.Numbers = append(column.Numbers, value)
		case string:
			column.Texts = append(column.Texts, value)
		case bool:
			column.Ints = append(column.Ints, FlagOf(value))
		case int:
			column.Ints = append(column.Ints, int64(value))
		case int64:
			column.Ints = append(column.Ints, value)
		case market.Date:
			column.Ints = append(column.Ints, int64(value))
		case market.Symbol:
			column.Ints = append(column.Ints, int64(value))
		}
	}
	t.PadTo(rows)
}

// FlagOf returns how a Flag column holds a truth value.
func FlagOf(set bool) int64 {
	if set {
		return 1
	}
	return 0
}

// PadTo fills every column with absent values up to n rows.
func (t *Table) PadTo(n int) {
	for _, column := range t.Columns {
		column.PadTo(n)
	}
}

// Slice returns the rows from one up to another, without copying.
func (t *Table) Slice(from, to int) *Table {
	return t.derive(func(c *Column) *Column { return c.slice(from, to) })
}

// Take returns a copy of the given rows, in the given order.
func (t *Table) Take(rows []int32) *Table {
	return t.derive(func(c *Column) *Column { return c.take(rows) })
}

// Filter returns the rows for which keep is true.
func (t *Table) Filter(keep func(row int) bool) *Table {
	count, kept := t.Len(), 0
	for kept < count && keep(kept) {
		kept++
	}
	if kept == count {
		return t
	}
	rows := make([]int32, kept, count)
	for row := range rows {
		rows[row] = int32(row)
	}
	for row := kept + 1; row < count; row++ {
		if keep(row) {
			rows = append(rows, int32(row))
		}
	}
	return t.Take(rows)
}

func (t *Table) derive(change func(*Column) *Column) *Table {
	columns := make([]*Column, len(t.Columns))
	for i, column := range t.Columns {
		columns[i] = change(column)
	}
	return &Table{Schema: t.Schema, Columns: columns}
}
