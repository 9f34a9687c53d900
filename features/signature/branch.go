package signature

import (
	"maps"
	"slices"

	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/features/signature/algebra"
	"github.com/dailyalpha/dailyalpha/internal/parallel"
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
	var values []features.Values
	broken := make([][]run.Degradation, len(universes))
	if err := parallel.Try(2, func(job int) (err error) { // side by side, since the close waits for both
		if job == 0 {
			return b.judgeHistory(broken, p, universes)
		}
		values, err = b.coordinates(p, universes)
		return err
	}); err != nil {
		return nil, err
	}
	for i := range values {
		values[i].Degraded = append(broken[i], values[i].Degraded...)
	}
	return values, nil
}

// judgeHistory takes the panel's verdict on whether daily bars are missing from each universe's window.
func (b *branch) judgeHistory(broken [][]run.Degradation, p *panel.Panel, universes []features.Universe) error {
	for i, u := range universes {
		w, err := p.Window(u.Date, b.days, u.Symbols)
		if err != nil {
			return err
		}
		broken[i] = slices.DeleteFunc(w.Degraded, func(d run.Degradation) bool { return d.Reason == run.NoAmount })
	}
	return nil
}

func (b *branch) coordinates(p *panel.Panel, universes []features.Universe) (values []features.Values, err error) {
	values = make([]features.Values, len(universes))
	windows := make([]market.Calendar, len(universes))
	for i, u := range universes {
		if windows[i], err = p.Days(u.Date, b.days); err != nil {
			return nil, err
		}
		values[i].Data = make([]float32, len(u.Symbols)*algebra.Size)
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
		values[i].Degraded = shortfalls(days[first:first+b.days], u)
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

func union[S ~[]E, E market.Date | market.Symbol](lists []S) S {
	all := map[E]bool{}
	for _, list := range lists {
		for _, item := range list {
			all[item] = true
		}
	}
	return slices.Sorted(maps.Keys(all))
}
