package signature

import (
	"fmt"
	"maps"
	"slices"

	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/features/signature/algebra"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
)

// branch is the log-signatures of one kind of bar.
type branch struct {
	name string
	days int
	step int // minutes; 0 for daily bars
	live live
}

func (b *branch) inputs() []*dataset.Schema {
	if b.step == 0 {
		return []*dataset.Schema{dataset.DailyBars}
	}
	return []*dataset.Schema{dataset.DailyBars, dataset.MinuteBars}
}

func (b *branch) read(p *panel.Panel, dates market.Calendar) (days []day, err error) {
	days = make([]day, len(dates))
	for i, date := range dates {
		days[i] = day{date: date, bars: p.Bars(date)}
		if b.step > 0 {
			if days[i].intraday, err = p.Intraday(date, b.step); err != nil {
				return nil, err
			}
		}
	}
	return days, nil
}

// logSignatures returns each universe's coordinates, not yet ranked.
func (b *branch) logSignatures(p *panel.Panel, universes []features.Universe) ([]features.Values, error) {
	values := make([]features.Values, len(universes))
	windows := make([]market.Calendar, len(universes))
	for i, u := range universes {
		w, err := p.Window(u.Date, b.days, u.Symbols) // for its verdict on missing days
		if err != nil {
			return nil, err
		}
		windows[i] = w.Days
		values[i].Data = make([]float32, len(u.Symbols)*algebra.Size)
		for _, d := range w.Degraded {
			if d.Reason != run.NoAmount {
				values[i].Degraded = append(values[i].Degraded, d)
			}
		}
	}
	if len(universes) == 1 {
		if done, err := b.stream(p, universes[0], windows[0], &values[0]); done || err != nil {
			return values, err
		}
	}
	days, err := b.read(p, union(windows))
	if err != nil {
		return nil, err
	}
	outputs, symbols := make([]output, len(universes)), make([][]market.Symbol, len(universes))
	for i, u := range universes {
		first := slices.IndexFunc(days, func(d day) bool { return d.date == windows[i][0] })
		outputs[i], symbols[i] = output{u, first, values[i].Data}, u.Symbols
		values[i].Degraded = append(values[i].Degraded, shortfalls(days[first:first+b.days], u)...)
	}
	b.batch(days, union(symbols), outputs)
	return values, nil
}

// output is a universe to compute, whose window starts at the day numbered first.
type output struct {
	universe features.Universe
	first    int
	data     []float32
}

// batch keeps nothing. Going tile by tile lets all windows share each day's signature at the cost of little memory.
func (b *branch) batch(days []day, symbols []market.Symbol, outputs []output) {
	tiles := tilesOf(symbols)
	eachTile(len(tiles), func(w *workspace, i int) {
		traced := slices.Repeat([]int{-1}, b.days) // which day each slot holds
		for _, o := range outputs {
			rows, wanted := rowsOf(&tiles[i], o.universe)
			if !wanted {
				continue
			}
			w.trail.reset()
			for d := o.first; d < o.first+b.days; d++ {
				slot := d % b.days
				if traced[slot] != d {
					w.trace(slot, days[d], &tiles[i])
					traced[slot] = d
				}
				w.trail.append(w, &w.paths[slot])
			}
			w.write(o.data, rows)
		}
	})
}

// shortfalls names the minute bars that a window lacks, and that therefore count as steps without a trade.
func shortfalls(days []day, u features.Universe) []run.Degradation {
	var gaps, unfed int
	var latest market.Date
	for _, d := range days {
		if d.intraday == nil {
			continue
		}
		before := gaps + unfed
		gaps += d.intraday.Gaps
		for _, symbol := range absentFrom(d.intraday.Symbols, d.bars.Symbols) {
			if _, scored := slices.BinarySearch(u.Symbols, symbol); scored {
				unfed++
			}
		}
		if gaps+unfed > before {
			latest = d.date
		}
	}
	if latest == 0 {
		return nil
	}
	return []run.Degradation{{Reason: run.MissingBars, Detail: fmt.Sprintf(
		"minute bars are missing for %d steps of the whole market and %d whole days of a stock, last on %s", gaps, unfed, latest)}}
}

// absentFrom returns the symbols that a list lacks. Both are in order.
func absentFrom(list, symbols []market.Symbol) []market.Symbol {
	var absent []market.Symbol
	for _, symbol := range symbols {
		for len(list) > 0 && list[0] < symbol {
			list = list[1:]
		}
		if len(list) == 0 || list[0] != symbol {
			absent = append(absent, symbol)
		}
	}
	return absent
}

func union[S ~[]E, E market.Date | market.Symbol](lists []S) S {
	all := map[E]bool{}
	for _, list := range lists {
		for _, item := range list {
			all[item] = true
		}
	}
	return slices.Sorted(maps.Keys(all))
}
