package dataset

import (
	"math"
	"strconv"
	"time"

	"github.com/dailyalpha/dailyalpha/market"
)

// Format returns a value in its canonical spelling, which reads back to the same bits. An absent one is empty.
func (c *Column) Format(row int) string {
	if c.Type == Text {
		return c.Texts[row]
	}
	return string(c.appendFormat(make([]byte, 0, 32), row))
}

func (c *Column) appendFormat(to []byte, row int) []byte {
	if c.IsNull(row) {
		return to
	}
	switch c.Type {
	case Number:
		return appendNumber(to, c.Numbers[row])
	case Text:
		return append(to, c.Texts[row]...)
	case Date:
		return append(to, market.Date(c.Ints[row]).String()...)
	case Time:
		return time.Unix(c.Ints[row], 0).In(market.Shanghai).AppendFormat(to, time.RFC3339)
	case Symbol:
		return market.Symbol(c.Ints[row]).AppendTo(to)
	case Flag:
		return strconv.AppendBool(to, c.Ints[row] != 0)
	}
	return strconv.AppendInt(to, c.Ints[row], 10)
}

// appendNumber gives strconv's shortest spelling. Most numbers are whole hundredths, and no two spellings of up to
// exactDigits are the same float64, so those need no search.
func appendNumber(to []byte, value float64) []byte {
	hundredths := math.Floor(value*100 + 0.5)
	if !(hundredths > 0 && hundredths < powersOfTen[exactDigits] && hundredths/100 == value) {
		return strconv.AppendFloat(to, value, 'f', -1, 64)
	}
	whole, fraction := uint64(hundredths)/100, byte(uint64(hundredths)%100)
	switch to = strconv.AppendUint(to, whole, 10); {
	case fraction%10 != 0:
		return append(to, '.', '0'+fraction/10, '0'+fraction%10)
	case fraction != 0:
		return append(to, '.', '0'+fraction/10)
	}
	return to
}

// Formatter spells many of a column's values as Format does.
type Formatter struct {
	*Column
	// Dates and times are slow to spell and come in long runs, so the last one is kept.
	last     int64
	lastText []byte
}

// Formatters returns one for each column.
func (t *Table) Formatters() []*Formatter {
	formatters := make([]*Formatter, len(t.Columns))
	for i, column := range t.Columns {
		formatters[i] = &Formatter{Column: column, last: Null}
	}
	return formatters
}

// Append appends a value's spelling.
func (f *Formatter) Append(to []byte, row int) []byte {
	if f.Type != Date && f.Type != Time {
		return f.appendFormat(to, row)
	}
	if f.Ints[row] != f.last {
		f.last, f.lastText = f.Ints[row], f.appendFormat(f.lastText[:0], row)
	}
	return append(to, f.lastText...)
}
