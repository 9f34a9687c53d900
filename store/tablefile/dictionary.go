package tablefile

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/parquet/metadata"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// repeating are the columns of numbers that have few distinct values: prices lie on a grid, and share counts seldom change.
var repeating = []string{"open", "high", "low", "close", "pre_close", "limit_up", "limit_down", "float_shares", "total_shares"}

// encode sets the codes. For a column that has a dictionary, it also sets the entries and returns their number.
func (e *chunkEncoder) encode(values *dataset.Column, statistics *metadata.EncodedStatistics) (entries int) {
	e.codes, e.entries = slices.Grow(e.codes[:0], values.Len())[:values.Len()], e.entries[:0]
	switch {
	case values.Len() == 0, values.Type == dataset.Integer, values.Type == dataset.Number && !slices.Contains(repeating, values.Name):
		return 0
	case values.Type == dataset.Flag:
		for i, flag := range values.Ints {
			e.codes[i] = uint32(dataset.FlagOf(flag == 1))
		}
		return 0
	case values.Type == dataset.Number: // never filtered by range
		distinct := e.number(e.codes, arrow.GetData[int64](arrow.GetBytes(values.Numbers)))
		e.entries = append(e.entries, arrow.GetBytes(distinct)...)
		return len(distinct)
	case values.Type == dataset.Text:
		distinct := numberTexts(e.codes, values.Texts)
		for _, text := range distinct {
			e.entries = append(binary.LittleEndian.AppendUint32(e.entries, uint32(len(text))), text...)
		}
		statistics.SetMin([]byte(slices.Min(distinct))).SetMax([]byte(slices.Max(distinct)))
		return len(distinct)
	}
	distinct := e.number(e.codes, values.Ints)
	var room [len("600000.SH")]byte
	for _, key := range distinct {
		value := appendKey(room[:0], values.Type, key)
		if values.Type == dataset.Symbol {
			e.entries = binary.LittleEndian.AppendUint32(e.entries, uint32(len(value)))
		}
		e.entries = append(e.entries, value...)
	}
	statistics.Signed = values.Type != dataset.Symbol
	statistics.SetMin(appendKey(nil, values.Type, slices.Min(distinct))).SetMax(appendKey(nil, values.Type, slices.Max(distinct)))
	return len(distinct)
}

// appendKey appends a date, a time or a symbol.
func appendKey(to []byte, kind dataset.Type, key int64) []byte {
	switch kind {
	case dataset.Date:
		return binary.LittleEndian.AppendUint32(to, uint32(key))
	case dataset.Time:
		return binary.LittleEndian.AppendUint64(to, uint64(key*1000))
	}
	return market.Symbol(key).AppendTo(to)
}

// dictionary numbers a column's distinct values in order of appearance.
type dictionary struct {
	distinct []int64
	slots    []uint32 // an open hash table, at most a quarter full, of places in distinct plus one
}

// number sets each value's code, and returns the distinct values, which are valid until the next call.
func (d *dictionary) number(codes []uint32, values []int64) []int64 {
	d.distinct = d.distinct[:0]
	d.resize(min(1<<16, 8<<bits.Len(uint(len(values)))))
	slots, distinct := d.slots, d.distinct
	for i, value := range values {
		at := slotOf(slots, distinct, value)
		if slots[at] != 0 {
			codes[i] = slots[at] - 1
			continue
		}
		codes[i], distinct = uint32(len(distinct)), append(distinct, value)
		if slots[at], d.distinct = uint32(len(distinct)), distinct; 4*len(distinct) > len(slots) {
			d.resize(2 * len(slots))
			slots = d.slots
		}
	}
	return distinct
}

// slotOf returns the slot that has a value, or else the empty one that would.
func slotOf(slots []uint32, distinct []int64, value int64) int {
	hash, mask := uint64(value), len(slots)-1
	at := int((hash^hash>>32)*0x9e3779b97f4a7c15>>32) & mask
	for slots[at] != 0 && distinct[slots[at]-1] != value {
		at = (at + 1) & mask
	}
	return at
}

// resize takes a power of two.
func (d *dictionary) resize(slots int) {
	d.slots = slices.Grow(d.slots[:0], slots)[:slots]
	clear(d.slots)
	for i, value := range d.distinct {
		d.slots[slotOf(d.slots, d.distinct, value)] = uint32(i + 1)
	}
}

// numberTexts is number for texts, which mostly come in runs.
func numberTexts(codes []uint32, texts []string) (distinct []string) {
	known := map[string]uint32{}
	for i, text := range texts {
		if i > 0 && text == texts[i-1] {
			codes[i] = codes[i-1]
			continue
		}
		code, found := known[text]
		if !found {
			code, distinct = uint32(len(distinct)), append(distinct, text)
			known[text] = code
		}
		codes[i] = code
	}
	return distinct
}
