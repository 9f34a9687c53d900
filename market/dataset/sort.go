package dataset

import "slices"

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
	if when, symbols := t.Columns[0].Ints, t.Columns[t.Schema.Keys-1]; t.Schema.Keys == 2 && when != nil && symbols.Type == Symbol {
		order, _ = radixSort(order, spare, when)
		sortEachTime(order, when, symbols.Ints)
		return order
	}
	for _, column := range slices.Backward(t.Columns[:t.Schema.Keys]) {
		if column.Ints == nil {
			slices.SortStableFunc(order, func(i, j int32) int { return column.compare(int(i), int(j)) })
			continue
		}
		order, spare = radixSort(order, spare, column.Ints)
	}
	return order
}

// sortEachTime stably sorts by symbol the rows that share a date or time. They fit in the cache, and mostly come
// sorted, or as one sorted run for each partition.
func sortEachTime(order []int32, when, symbols []int64) {
	var keys, spare []uint64
	for len(order) > 0 {
		keys = keys[:0]
		for _, row := range order {
			if when[row] != when[order[0]] {
				break
			}
			keys = append(keys, uint64(symbols[row])<<32|uint64(row))
		}
		for spare = slices.Grow(spare[:0], len(keys))[:len(keys)]; ascent(keys) < len(keys); keys, spare = spare, keys {
			for at := 0; at < len(keys); {
				middle := at + ascent(keys[at:])
				end := middle + ascent(keys[middle:])
				mergeRuns(spare[at:end], keys[at:middle], keys[middle:end])
				at = end
			}
		}
		for i, key := range keys {
			order[i] = int32(key)
		}
		order = order[len(keys):]
	}
}

// ascent returns the length of the sorted run that keys start with.
func ascent(keys []uint64) int {
	for i := 1; i < len(keys); i++ {
		if keys[i] < keys[i-1] {
			return i
		}
	}
	return len(keys)
}

// mergeRuns has no branch that depends on the keys, which must be below 1<<63.
func mergeRuns(into, a, b []uint64) {
	i, j := 0, 0
	for i < len(a) && j < len(b) {
		fromB := int((b[j] - a[i]) >> 63)
		into[i+j] = min(a[i], b[j])
		i, j = i+1-fromB, j+fromB
	}
	copy(into[i+j:], a[i:])
	copy(into[i+j:], b[j:])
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
