package dataset

import (
	"cmp"
	"slices"
)

// Concat joins tables of one schema, in order. Further columns are matched by name and sorted by it.
func Concat(schema *Schema, tables ...*Table) *Table {
	joined := NewTable(schema)
	total := 0
	for _, t := range tables {
		total += t.Len()
		for _, column := range t.Columns[len(schema.Fields):] {
			joined.Extend(column.Name)
		}
	}
	slices.SortFunc(joined.Columns[len(schema.Fields):], func(a, b *Column) int { return cmp.Compare(a.Name, b.Name) })
	for _, column := range joined.Columns {
		column.Reserve(total)
		rows := 0
		for _, t := range tables {
			if part := t.Column(column.Name); part != nil {
				column.AppendRows(part, 0, part.Len())
			}
			rows += t.Len()
			column.PadTo(rows)
		}
	}
	return joined
}

// Join returns one table for each dataset among the tables, with its records in the order given.
func Join(tables []*Table) []*Table {
	var joined []*Table
	for _, schema := range All {
		parts := slices.DeleteFunc(slices.Clone(tables), func(t *Table) bool { return t.Schema != schema })
		if len(parts) == 1 {
			joined = append(joined, parts[0])
		} else if len(parts) > 1 {
			joined = append(joined, Concat(schema, parts...))
		}
	}
	return joined
}

// Merge returns the tables' records sorted by key, one for each key. Of two records with one key the higher
// revision wins, an absent one counting as 0, and then the later record.
func Merge(schema *Schema, tables ...*Table) *Table {
	var t *Table
	if len(tables) == 1 {
		t = tables[0]
	} else {
		t = Concat(schema, tables...)
	}
	if t.isStrictlySorted() {
		return t
	}
	revisions := t.Ints(Revision)
	revision := func(row int32) int64 {
		if revisions[row] == Null {
			return 0
		}
		return revisions[row]
	}
	order := t.sortedRows()
	winners := order[:0]
	for _, row := range order {
		last := len(winners) - 1
		if last < 0 || t.compareKeys(int(winners[last]), int(row)) != 0 {
			winners = append(winners, row)
		} else if revision(row) >= revision(winners[last]) {
			winners[last] = row
		}
	}
	return t.Take(winners)
}

func (t *Table) compareKeys(i, j int) int {
	for _, column := range t.Columns[:t.Schema.Keys] {
		if order := column.compare(i, j); order != 0 {
			return order
		}
	}
	return 0
}

func (t *Table) isStrictlySorted() bool {
	if t.Schema.Keys == 2 && t.Columns[0].Ints != nil && t.Columns[1].Ints != nil { // bars, in one tight loop
		when, symbols := t.Columns[0].Ints, t.Columns[1].Ints
		for row := 1; row < len(when); row++ {
			if when[row] < when[row-1] || when[row] == when[row-1] && symbols[row] <= symbols[row-1] {
				return false
			}
		}
		return true
	}
	for row, rows := 1, t.Len(); row < rows; row++ {
		if t.compareKeys(row-1, row) >= 0 {
			return false
		}
	}
	return true
}

// sortedRows returns the row numbers in order of key, and of row among equal keys.
func (t *Table) sortedRows() []int32 {
	order := make([]int32, t.Len())
	for row := range order {
		order[row] = int32(row)
	}
	spare := make([]int32, len(order))
	for _, column := range slices.Backward(t.Columns[:t.Schema.Keys]) {
		if column.Ints == nil {
			slices.SortStableFunc(order, func(i, j int32) int { return column.compare(int(i), int(j)) })
			continue
		}
		order, spare = radixSort(order, spare, column.Ints)
	}
	return order
}

// radixSort stably sorts rows by their keys, which must not be absent. Dates, times and symbols span so few
// bits that two or three counting passes beat comparing. It returns the sorted slice and the other one.
func radixSort(rows, spare []int32, keys []int64) (sorted, other []int32) {
	const bits = 11
	lowest := slices.Min(keys)
	for shift, span := 0, slices.Max(keys)-lowest; span>>shift > 0; shift += bits {
		var starts [1<<bits + 1]int32
		for _, key := range keys {
			starts[(key-lowest)>>shift&(1<<bits-1)+1]++
		}
		for digit := range 1 << bits {
			starts[digit+1] += starts[digit]
		}
		for _, row := range rows {
			digit := (keys[row] - lowest) >> shift & (1<<bits - 1)
			spare[starts[digit]] = row
			starts[digit]++
		}
		rows, spare = spare, rows
	}
	return rows, spare
}
