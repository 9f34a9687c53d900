package dataset

import (
	"cmp"
	"slices"
)

// Concat joins tables of one schema, in order. Further columns are matched by name and sorted by it.
func Concat(schema *Schema, tables ...*Table) *Table {
	joined := withColumnsOf(schema, tables)
	for _, column := range joined.Columns {
		column.appendFrom(tables)
	}
	return joined
}

func withColumnsOf(schema *Schema, tables []*Table) *Table {
	empty := NewTable(schema)
	for _, t := range tables {
		for _, column := range t.Columns[len(schema.Fields):] {
			empty.Extend(column.Name)
		}
	}
	return empty.InOrder()
}

// InOrder returns the table with its further columns sorted by name, without copying them.
func (t *Table) InOrder() *Table {
	columns := slices.Clone(t.Columns)
	slices.SortFunc(columns[len(t.Schema.Fields):], func(a, b *Column) int { return cmp.Compare(a.Name, b.Name) })
	return &Table{Schema: t.Schema, Columns: columns}
}

// appendFrom fills an empty column with those of its name, one table after another.
func (c *Column) appendFrom(tables []*Table) {
	rows := 0
	for _, t := range tables {
		rows += t.Len()
	}
	c.Reserve(rows)
	rows = 0
	for _, t := range tables {
		if part := t.Column(c.Name); part != nil {
			c.AppendRows(part, 0, part.Len())
		}
		rows += t.Len()
		c.PadTo(rows)
	}
}

// MergeEach returns the Merge of each dataset among the tables.
func MergeEach(tables []*Table) (merged []*Table) {
	for _, schema := range All {
		if parts := slices.DeleteFunc(slices.Clone(tables), func(t *Table) bool { return t.Schema != schema }); len(parts) > 0 {
			merged = append(merged, Merge(schema, parts...))
		}
	}
	return merged
}

// Merge returns the tables' records sorted by key, one for each key. Of two records with one key the higher
// revision wins, an absent one counting as 0, and then the later record.
func Merge(schema *Schema, tables ...*Table) *Table {
	if len(tables) == 1 {
		if t := tables[0]; !t.isStrictlySorted() {
			return t.Take(t.winners())
		}
		return tables[0]
	}
	t := withColumnsOf(schema, tables)
	decides := func(i int) bool { return i < schema.Keys || t.Columns[i].Name == Revision }
	for i, column := range t.Columns {
		if decides(i) {
			column.appendFrom(tables)
		}
	}
	var winners []int32 // nil if they are all, and in order
	if !t.isStrictlySorted() {
		winners = t.winners()
	}
	var joined Column // the other columns are put together in the same room, one after another
	for i, column := range t.Columns {
		switch {
		case decides(i) && winners != nil:
			t.Columns[i] = column.take(winners)
		case decides(i):
		case winners == nil:
			column.appendFrom(tables)
		default:
			joined.Field = column.Field
			joined.Truncate(0)
			joined.appendFrom(tables)
			t.Columns[i] = joined.take(winners)
		}
	}
	return t
}

// winners returns the row that wins for each key, in order of key. It reads only the keys and the revisions.
func (t *Table) winners() []int32 {
	revisions := t.Ints(Revision)
	revision := func(row int32) int64 {
		if revisions[row] == Null {
			return 0
		}
		return revisions[row]
	}
	order, lastKey := t.sortedRows(), t.Columns[t.Schema.Keys-1].Ints
	winners := order[:0]
	for _, row := range order {
		last := len(winners) - 1
		if last < 0 || lastKey != nil && lastKey[winners[last]] != lastKey[row] || t.compareKeys(int(winners[last]), int(row)) != 0 {
			winners = append(winners, row)
		} else if revision(row) >= revision(winners[last]) {
			winners[last] = row
		}
	}
	return winners
}
