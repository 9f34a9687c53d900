package formula

import (
	"sync"
	"sync/atomic"

	"github.com/dailyalpha/dailyalpha/features/formula/vector"
	"github.com/dailyalpha/dailyalpha/internal/parallel"
	"github.com/dailyalpha/dailyalpha/market/run"
)

// Day is a program's result for one universe.
type Day struct {
	// Columns has, for each output, a value for each stock: a finite number or NaN.
	Columns [][]float64
	// Lacks has, for each output, the inputs that are absent. Absences puts them into words.
	Lacks [][]string
	// Degraded says what is wrong with the bars.
	Degraded []run.Degradation

	hasValue []atomic.Bool // for each output, whether any stock has one
	memory   *[]float64
	rows     []float32 // in place of the columns
}

// released holds the memory of days, since getting it anew takes as long as computing them.
var released = sync.Pool{New: func() any { return new([]float64) }}

// dayOfRows returns a day whose every value has yet to be set.
func dayOfRows(outputs, stocks int) Day {
	return Day{hasValue: make([]atomic.Bool, outputs), rows: make([]float32, outputs*stocks)}
}

// dayOfColumns is dayOfRows for columns.
func dayOfColumns(outputs, stocks int) Day {
	d := Day{hasValue: make([]atomic.Bool, outputs), Columns: make([][]float64, outputs), memory: released.Get().(*[]float64)}
	if size := outputs * stocks; len(*d.memory) < size {
		*d.memory = make([]float64, size+size/32) // a later universe may be a little larger
	}
	for c := range d.Columns {
		d.Columns[c] = (*d.memory)[c*stocks:][:stocks:stocks]
	}
	return d
}

// Release lets a later day use the memory of the columns, which must not be read again. It may be called once, or never.
func (d Day) Release() {
	if d.memory != nil {
		released.Put(d.memory)
	}
}

// Rows lays the columns out stock by stock as finite float32s, with 0 for a missing value.
func (d Day) Rows() []float32 {
	const (
		jobStocks    = 512
		cachedStocks = 128 // their rows stay in the cache while every column is copied
	)
	if d.Columns == nil {
		return d.rows
	}
	stocks, width := len(d.Columns[0]), len(d.Columns)
	rows := make([]float32, stocks*width)
	parallel.Do((stocks+jobStocks-1)/jobStocks, func(job int) {
		for from := job * jobStocks; from < min(stocks, (job+1)*jobStocks); from += cachedStocks {
			vector.Rows(rows[from*width:], d.Columns, from, min(stocks, from+cachedStocks))
		}
	})
	return rows
}
