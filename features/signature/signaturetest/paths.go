// Package signaturetest builds the paths whose log-signatures package signature gives, in one piece and the plain
// way, for tests and benchmarks to hand to an oracle.
package signaturetest

import (
	"math"
	"slices"

	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// Point is open, high, low, close and volume.
type Point = [5]float64

// Minutes says where minute bars come from. The zero Minutes means daily bars.
type Minutes struct {
	Of        func(market.Date) *dataset.Table // sorted
	Step      int
	LastSteps int // of the last day
}

// Paths returns each stock's z-scored points over so many days, adjusted backwards from the universe's date.
func Paths(p *panel.Panel, u features.Universe, days int, minutes Minutes) ([][]Point, error) {
	w, err := p.Window(u.Date, days, u.Symbols)
	if err != nil {
		return nil, err
	}
	paths, adjusted := make([][]Point, len(u.Symbols)), w.All()
	for d, day := range w.Days {
		traded := minutes.traded(p, day)
		for s, symbol := range u.Symbols {
			factor, last := factorOn(p, w.Days, adjusted, d, s, symbol), adjusted[d].PreClose[s]
			for step := range minutes.steps(day == u.Date) {
				point := Point{last, last, last, last, 1}
				if bar, found := traded[stepKey{symbol, step}]; found && adjusted[d].Volume[s] > 0 {
					point = Point{bar[0] * factor, bar[1] * factor, bar[2] * factor, bar[3] * factor, bar[4]}
				}
				point[4], last = math.Log(point[4]/factor), point[3]
				paths[s] = append(paths[s], point)
			}
		}
	}
	for _, path := range paths {
		zScore(path, 0, 4)
		zScore(path, 4, 5)
	}
	return paths, nil
}

func (m Minutes) steps(isLast bool) int {
	switch {
	case m.Of == nil:
		return 1
	case isLast:
		return m.LastSteps
	}
	return market.SessionMinutes / m.Step
}

type stepKey struct {
	symbol market.Symbol
	step   int
}

func (m Minutes) traded(p *panel.Panel, day market.Date) map[stepKey]Point {
	traded := map[stepKey]Point{}
	if m.Of == nil {
		b := p.Bars(day)
		for row, symbol := range b.Symbols {
			traded[stepKey{symbol, 0}] = Point{b.Open[row], b.High[row], b.Low[row], b.Close[row], b.Volume[row]}
		}
		return traded
	}
	t := m.Of(day)
	open, high, low, last, volume := t.Numbers("open"), t.Numbers("high"), t.Numbers("low"), t.Numbers("close"), t.Numbers("volume")
	symbols := t.Ints("symbol")
	for row, end := range t.Ints("time") {
		minutes, _ := market.MinutesTraded(end)
		key := stepKey{market.Symbol(symbols[row]), max(1, (minutes+m.Step-1)/m.Step) - 1}
		if bar, begun := traded[key]; begun && volume[row] > 0 {
			traded[key] = Point{bar[0], max(bar[1], high[row]), min(bar[2], low[row]), last[row], bar[4] + volume[row]}
		} else if volume[row] > 0 {
			traded[key] = Point{open[row], high[row], low[row], last[row], volume[row]}
		}
	}
	return traded
}

// factorOn is a day's adjustment, or on a suspended day that of the last bar before it, or else of the first after.
func factorOn(p *panel.Panel, days market.Calendar, adjusted []panel.Adjusted, d, s int, symbol market.Symbol) float64 {
	for d > 0 && adjusted[d].Volume[s] == 0 {
		d--
	}
	for adjusted[d].Volume[s] == 0 {
		d++
	}
	bars := p.Bars(days[d])
	row, _ := slices.BinarySearch(bars.Symbols, symbol)
	return adjusted[d].Close[s] / bars.Close[row]
}

// zScore standardises some of the channels together.
func zScore(path []Point, from, to int) {
	var values []float64
	for _, point := range path {
		values = append(values, point[from:to]...)
	}
	crosssection.ZScore(values)
	for i := range path {
		copy(path[i][from:to], values[i*(to-from):])
	}
}

// GoesExDividend reports whether a stock's pre_close on a day is not its close of the trading day before.
func GoesExDividend(p *panel.Panel, day market.Date, symbol market.Symbol) bool {
	today, yesterday := p.Bars(day), p.Bars(p.Calendar().UpTo(day-1, 1)[0])
	row, trades := slices.BinarySearch(today.Symbols, symbol)
	before, traded := slices.BinarySearch(yesterday.Symbols, symbol)
	return trades && traded && today.PreClose[row] != yesterday.Close[before]
}
