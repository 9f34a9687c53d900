package crosssection

import (
	"math"
	"sync"
)

// placed is a value's index, with a key that sorts as the value does.
type placed struct {
	key   uint64
	index int32
}

// sorter is the memory of one sort.
type sorter struct{ order, spare []placed }

var sorters = sync.Pool{New: func() any { return new(sorter) }}

// ascending returns the values that are not NaN with their indices, lowest first, ties by index.
// It is a radix sort that skips the digits on which all keys agree, as the low ones of float32 values do.
func ascending[F Float](s *sorter, x []F, sign float64) []placed {
	const bits = 12
	order, differing := s.order[:0], uint64(0)
	for i, value := range x {
		if isNaN(value) {
			continue
		}
		raw := math.Float64bits(sign * float64(value))
		negative := uint64(int64(raw) >> 63)
		key := (raw&^(1<<63) ^ negative) - negative + 1<<63 // the magnitude with its sign, so that −0 ties with 0
		order = append(order, placed{key, int32(i)})
		differing |= key ^ order[0].key
	}
	spare := append(s.spare[:0], order...)
	for shift := 0; differing>>shift != 0; {
		if differing>>shift&1 == 0 {
			shift++
			continue
		}
		var starts [1 << bits]int32
		for _, entry := range order {
			starts[entry.key>>(shift&63)&(1<<bits-1)]++
		}
		total := int32(0)
		for digit, count := range &starts {
			starts[digit], total = total, total+count
		}
		for _, entry := range order {
			start := &starts[entry.key>>(shift&63)&(1<<bits-1)]
			spare[*start] = entry
			*start++
		}
		order, spare, shift = spare, order, shift+bits
	}
	s.order, s.spare = order, spare
	return order
}
