package panel

import (
	"fmt"
	"math"
	"slices"

	"github.com/dailyalpha/dailyalpha/internal/parallel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
)

// Window is some stocks' bars over consecutive trading days, adjusted to each stock's last bar.
// It may be read from many goroutines.
type Window struct {
	Days     market.Calendar
	Degraded []run.Degradation
	bars     []*Bars
	cells    [][]cell // by day and then by stock
}

// cell is a stock's row in a day's bars and the factor for its prices, or else noBar and its adjusted price.
type cell struct {
	row   int
	value float64
}

const noBar = -1

// Adjusted is one day of a window, by stock. A day without a bar is a day at the last close with volume 0,
// and a stock with no bar at all is NaN.
type Adjusted struct{ Open, High, Low, Close, PreClose, VWAP, Volume []float64 }

// adjustment is what a stock's later bars say about its earlier prices.
type adjustment struct {
	factor   float64
	preClose float64 // of the next bar, as traded; NaN until one is met
	day      int     // of the next bar
}

// Window links up the n trading days that end on a day, for stocks in symbol order. It reads nothing outside
// those days, so the result does not depend on where the history begins.
func (p *Panel) Window(end market.Date, n int, symbols []market.Symbol) (*Window, error) {
	days, err := p.Days(end, n)
	if err != nil {
		return nil, err
	}
	w := &Window{Days: days, bars: make([]*Bars, n), cells: make([][]cell, n)}
	later := slices.Repeat([]adjustment{{factor: 1, preClose: math.NaN()}}, len(symbols))
	chained, returned := make([]links, n), make([]links, n)
	withoutAmount := 0
	for d := n - 1; d >= 0; d-- {
		bars, cells, row := p.Bars(days[d]), make([]cell, len(symbols)), 0
		w.bars[d], w.cells[d] = bars, cells
		for s, symbol := range symbols {
			next := &later[s]
			if !Seek(bars.Symbols, &row, symbol) {
				cells[s] = cell{noBar, next.preClose * next.factor}
				continue
			}
			if math.IsNaN(next.preClose) {
				for _, after := range w.cells[d+1:] {
					after[s].value = bars.Close[row]
				}
			} else {
				broken := breaksChain(next.preClose, bars.Close[row])
				chained[next.day].add(broken)
				if absent := next.day - d - 1; absent > 0 && absent <= shortAbsence {
					returned[next.day].add(broken)
				}
				next.factor *= next.preClose / bars.Close[row]
			}
			if math.IsNaN(bars.Amount[row]) {
				withoutAmount++
			}
			cells[s], next.preClose, next.day = cell{row, next.factor}, bars.PreClose[row], d
			row++
		}
	}
	if withoutAmount > 0 {
		w.degrade(run.NoAmount, "%d bars have no amount", withoutAmount)
	}
	return w, w.judgeBreaks(chained, returned)
}

// On returns the day with that index.
func (w *Window) On(d int) Adjusted {
	var day Adjusted
	w.Fill(&day, d)
	return day
}

// All returns every day.
func (w *Window) All() []Adjusted {
	days := make([]Adjusted, len(w.Days))
	parallel.Do(len(days), func(d int) { w.Fill(&days[d], d) })
	return days
}

// Fill is On into memory that may have held another day.
func (w *Window) Fill(day *Adjusted, d int) {
	bars, cells := w.bars[d], w.cells[d]
	for _, field := range []*[]float64{&day.Open, &day.High, &day.Low, &day.Close, &day.PreClose, &day.VWAP, &day.Volume} {
		*field = slices.Grow((*field)[:0], len(cells))[:len(cells)]
	}
	for s, c := range cells {
		if c.row == noBar {
			day.Open[s], day.High[s], day.Low[s], day.Close[s] = c.value, c.value, c.value, c.value
			day.PreClose[s], day.VWAP[s], day.Volume[s] = c.value, c.value, 0
			continue
		}
		row, factor := c.row, c.value
		vwap, _ := bars.VWAP(row)
		day.Open[s], day.High[s], day.Low[s] = bars.Open[row]*factor, bars.High[row]*factor, bars.Low[row]*factor
		day.Close[s], day.PreClose[s], day.VWAP[s] = bars.Close[row]*factor, bars.PreClose[row]*factor, vwap*factor
		day.Volume[s] = bars.Volume[row] / factor
	}
}

func (w *Window) judgeBreaks(chained, returned []links) error {
	for d, day := range chained {
		switch {
		case day.exceed(fatalBreaks, MinQuorum):
			return Incomplete("%s needs daily bars that are missing between %s and %s: pre_close is not the last close for %d of %d stocks; import them",
				w.Days[len(w.Days)-1], w.Days[d-1], w.Days[d], day.broken, day.all)
		case day.exceed(suspectBreaks, minSuspectBreaks), returned[d].exceed(fatalBreaks, minSuspectBreaks):
			w.degrade(run.BrokenHistory, "on %s pre_close is not the last close for %d of %d stocks", w.Days[d], day.broken, day.all)
		}
	}
	return nil
}

func (w *Window) degrade(reason run.Reason, format string, args ...any) {
	w.Degraded = append(w.Degraded, run.Degradation{Reason: reason, Detail: fmt.Sprintf(format, args...)})
}
