package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Format says how a number is written. The zero Format is a column of text.
type Format struct {
	Numeric  bool `json:"-"`
	Decimals int  `json:"decimals"`
	Percent  bool `json:"percent"` // the value is a fraction, and is shown times 100
	Signed   bool `json:"signed"`  // a gain shows its +
}

// The formats without a choice of decimals.
var (
	Text  = Format{}
	Count = Fixed(0)
)

// Fixed writes 1,234.50.
func Fixed(decimals int) Format { return Format{Numeric: true, Decimals: decimals} }

// Percent writes 0.123 as 12.3%.
func Percent(decimals int) Format { return Format{Numeric: true, Decimals: decimals, Percent: true} }

// SignedPercent writes 0.123 as +12.3%.
func SignedPercent(decimals int) Format {
	return Format{Numeric: true, Decimals: decimals, Percent: true, Signed: true}
}

// Of writes a number, and a dash for one that is not finite.
func (f Format) Of(value float64) string {
	if !isFinite(value) {
		return "-"
	}
	sign, unit := "", ""
	if f.Percent {
		value, unit = 100*value, "%"
	}
	digits := strconv.FormatFloat(math.Abs(value), 'f', f.Decimals, 64)
	switch {
	case strings.Trim(digits, "0.") == "":
	case value < 0:
		sign = "-"
	case f.Signed:
		sign = "+"
	}
	for at := strings.IndexByte(digits+".", '.') - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return sign + digits + unit
}

// Written returns the figure's value in its format.
func (f Figure) Written() string { return f.Format.Of(f.Value) }

// cell is a table's value as it is shown.
type cell struct {
	Text    string
	Numeric bool
}

// cells returns the headings, and then the rows.
func (t Table) cells() [][]cell {
	lines := make([][]cell, 1+len(t.Rows))
	for c, column := range t.Columns {
		lines[0] = append(lines[0], cell{column.Name, column.Format.Numeric})
		for r, row := range t.Rows {
			var value any = ""
			if c < len(row) {
				value = row[c]
			}
			lines[1+r] = append(lines[1+r], cell{column.Format.ofCell(value), column.Format.Numeric})
		}
	}
	return lines
}

func (f Format) ofCell(value any) string {
	switch v := value.(type) {
	case Figure:
		return v.Written()
	case float64:
		if f.Numeric {
			return f.Of(v)
		}
	case int:
		if f.Numeric {
			return f.Of(float64(v))
		}
	}
	return fmt.Sprint(value)
}
