package evaluate

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/benchmark"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/features/styles"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
)

// basket is an index's members on a day, or why they are not known.
type basket struct {
	benchmark.Basket
	absent error
}

// findMembers gives each section its baskets. A stand-in is slow to choose and lasts a month, so it is chosen once.
func findMembers(p *panel.Panel, sections []*section) {
	for _, index := range benchmark.All {
		var b basket
		var chosen market.Date
		for _, s := range sections {
			if day := s.given.Date; !b.StandIn || day > chosen.MonthEnd() || p.IndexSnapshot(index.Code, day).Len() > 0 {
				b.Basket, b.absent = index.Members(p, day)
				chosen = day
			}
			s.baskets = append(s.baskets, b)
		}
	}
}

// exposures returns a way to get each universe's styles. They change slowly and cost far more than all else here,
// so those of a week's first day hold for the rest of it. A stock that enters in between has 0, the mean.
func (e *evaluation) exposures(p *panel.Panel, universes []features.Universe) (func(i int) styles.Day, error) {
	none := func(int) styles.Day { return styles.Day{} }
	if !e.Styles {
		return none, nil
	}
	var firsts []features.Universe
	weeks := make([]int, len(universes))
	for i, u := range universes {
		if i == 0 || weekOf(u.Date) != weekOf(universes[i-1].Date) {
			firsts = append(firsts, u)
		}
		weeks[i] = len(firsts) - 1
	}
	computed, err := styles.On(p, firsts)
	if errors.Is(err, panel.ErrHistory) {
		detail := fmt.Sprintf("no styles from %s to %s: %v", universes[0].Date, universes[len(universes)-1].Date, err)
		e.caveats.Note([]run.Degradation{{Reason: run.BrokenHistory, Detail: detail}})
		return none, nil
	}
	for i, week := range computed { // the result names the absent styles, and a history is shortest at its start
		e.caveats.Note(slices.DeleteFunc(week.Degraded, func(d run.Degradation) bool {
			return d.Reason == run.AbsentInput || d.Reason == run.ShortHistory && (i > 0 || len(e.days) > 0)
		}))
	}
	return func(i int) styles.Day {
		return carried(computed[weeks[i]], firsts[weeks[i]].Symbols, universes[i].Symbols)
	}, err
}

// weekOf numbers weeks that start on a Monday. Day 0 was a Thursday.
func weekOf(day market.Date) int { return int(day+3) / 7 }

// carried lays some stocks' exposures over other stocks.
func carried(exposures styles.Day, from, to []market.Symbol) styles.Day {
	exposures.Columns = mapped(exposures.Columns, func(column []float64) []float64 {
		place := 0
		return mapped(to, func(symbol market.Symbol) float64 {
			if panel.Seek(from, &place, symbol) {
				return column[place]
			}
			return 0
		})
	})
	return exposures
}
