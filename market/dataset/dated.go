package dataset

import (
	"iter"
	"slices"
	"sort"

	"github.com/dailyalpha/dailyalpha/market"
)

// IsDated reports whether records start with a date or a time.
func (t *Table) IsDated() bool { return t.Columns[0].Type != Symbol }

// Date returns the date of a record in a dated table.
func (t *Table) Date(row int) market.Date {
	first := t.Columns[0]
	if first.Type == Time {
		return market.DateOfUnix(first.Ints[row])
	}
	return market.Date(first.Ints[row])
}

// Earliest returns the first date in a dated table that is not empty, and need not be sorted.
func (t *Table) Earliest() market.Date {
	keys := t.Columns[0].Ints
	return t.Date(slices.Index(keys, slices.Min(keys)))
}

// Latest is Earliest for the last date.
func (t *Table) Latest() market.Date {
	keys := t.Columns[0].Ints
	return t.Date(slices.Index(keys, slices.Max(keys)))
}

// DayRuns yields the date and length of each stretch of rows that share a date, in a dated table that need not be sorted.
func (t *Table) DayRuns() iter.Seq2[market.Date, int] {
	return func(yield func(market.Date, int) bool) {
		for start, end, rows := 0, 0, t.Len(); start < rows; start = end {
			day := t.Date(start)
			for end < rows && t.Date(end) == day {
				end++
			}
			if !yield(day, end-start) {
				return
			}
		}
	}
}

// Between returns the records of a sorted table from one date to another, both included, or all if it has no dates.
func (t *Table) Between(from, to market.Date) *Table {
	if !t.IsDated() {
		return t
	}
	start := sort.Search(t.Len(), func(row int) bool { return t.Date(row) >= from })
	end := sort.Search(t.Len(), func(row int) bool { return t.Date(row) > to })
	return t.Slice(start, max(start, end))
}

// Slices yields a sorted table's records in groups that share the first column: by date, or by minute.
func (t *Table) Slices() iter.Seq2[int64, *Table] {
	return func(yield func(int64, *Table) bool) {
		keys := t.Columns[0].Ints
		for start := 0; start < len(keys); {
			length, _ := slices.BinarySearch(keys[start:], keys[start]+1)
			if !yield(keys[start], t.Slice(start, start+length)) {
				return
			}
			start += length
		}
	}
}
