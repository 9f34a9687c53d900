package ingest

import (
	"math"
	"strings"
)

// unitNames are the units that a header may give in brackets, folded.
var unitNames = map[string]float64{
	"元": one, "千元": thousands, "万元": tenThousands, "百万元": 1e6, "亿元": 1e8, "万": tenThousands, "亿": 1e8,
	"股": one, "手": lots, "万股": tenThousands, "万手": 1e6, "亿股": 1e8, "%": percent, "％": percent,
	"yuan": one, "cny": one, "rmb": one, "shares": one, "lots": lots,
}

// splitUnit takes 成交量(手) apart. A name without a known unit stays whole, so 收盘价(前复权) is no close; its unit is 0.
func splitUnit(folded string) (name string, unit float64) {
	name, rest, _ := strings.Cut(folded, "(")
	if unit = unitNames[strings.TrimSuffix(rest, ")")]; unit == 0 {
		return folded, 0
	}
	return name, unit
}

// rescale multiplies by a unit, and rounds away the error of doing so in binary: 1956467.612 thousands are 1956467612.
func rescale(values []float64, unit float64) {
	precision := 100.0
	if unit < 1 {
		precision = 1e12
	}
	for i, value := range values {
		values[i] = math.Round(value*unit*precision) / precision
	}
}
