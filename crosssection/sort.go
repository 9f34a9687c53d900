package crosssection

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"sync"
)

// Two passes of a radix sort on digits of this size leave few values of a cross-section out of order.
const (
	digitBits = 11
	digitMask = 1<<digitBits - 1
)

// placed has the leading bits of a value's key in its upper half, and the value's index in its lower.
type placed uint64

func (p placed) index() uint32 { return uint32(p) }

func (p placed) lead() uint32 { return uint32(p >> 32) }

// sorter is the memory of one sort.
type sorter struct {
	keys         []uint64 // by index; they sort and tie as the values do
	order, spare []placed
	low, high    [1 << digitBits]int32 // how often each digit occurs
}

var sorters = sync.Pool{New: func() any { return new(sorter) }}

// ascending returns the values that are not NaN, lowest first, ties by index. −0 ties with 0.
func ascending[F Float](s *sorter, x []F) []placed {
	const magnitudeMask, infinity = 1<<63 - 1, 0x7ff << 52
	// Keys leave out the magnitudes that no value has, so that their leading bits tell most values apart.
	floor, most := uint64(math.MaxUint64), uint64(0)
	for _, value := range x {
		if magnitude := math.Float64bits(float64(value)) & magnitudeMask; magnitude <= infinity {
			floor, most = min(floor, magnitude-1), max(most, magnitude) // for a zero it wraps round
		}
	}
	reach := most - min(floor, most)
	shift := max(0, bits.Len64(2*reach)-2*digitBits)
	keys, order := resized(&s.keys, len(x)), resized(&s.order, len(x))[:0]
	low, high := &s.low, &s.high
	clear(low[:])
	clear(high[:])
	for i, value := range x {
		if isNaN(value) {
			continue
		}
		raw := math.Float64bits(float64(value))
		negative := uint64(int64(raw) >> 63)
		key := reach + ((max(raw&magnitudeMask, floor) - floor) ^ negative) - negative
		lead := key >> (shift & 63)
		low[lead&digitMask]++
		high[lead>>digitBits&digitMask]++
		keys[i], order = key, append(order, placed(lead<<32|uint64(i)))
	}
	distribute(resized(&s.spare, len(order)), order, low, 0)
	distribute(order, s.spare, high, digitBits)
	finish(order, keys)
	return order
}

// distribute is one pass of the radix sort, given how often each digit occurs.
func distribute(dst, src []placed, counts *[1 << digitBits]int32, shift uint) {
	total := int32(0)
	for digit, count := range counts {
		counts[digit], total = total, total+count
	}
	for _, entry := range src {
		next := &counts[entry.lead()>>(shift&31)&digitMask]
		dst[*next] = entry
		*next++
	}
}

// finish sorts each stretch of equal leading bits that is out of order.
func finish(order []placed, keys []uint64) {
	for i := 1; i < len(order); i++ {
		if keys[order[i-1].index()] <= keys[order[i].index()] {
			continue
		}
		start, lead := i-1, order[i].lead()
		for start > 0 && order[start-1].lead() == lead {
			start--
		}
		for i+1 < len(order) && order[i+1].lead() == lead {
			i++
		}
		slices.SortFunc(order[start:i+1], func(a, b placed) int {
			return cmp.Or(cmp.Compare(keys[a.index()], keys[b.index()]), cmp.Compare(a, b))
		})
	}
}
