package evaluate

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/label"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/research/scores"
)

// section is one day's scores laid over its universe, with an account of the rows that found no place.
type section struct {
	given    scores.Day
	universe features.Universe
	// These have an entry for each stock of the universe: its row among the given scores, or −1, and NaN for no value.
	sources         []int
	labels, returns []float64
	scored          int
	used            []int    // the places in the universe of the stocks with a score and a label
	baskets         []basket // in the order of benchmark.All
	leftOut         scores.Tally
	dropped         bool
	day             *day
}

// drop leaves out the rows that were still in.
func (s *section) drop(reason, detail string) {
	s.dropped = true
	s.leftOut.Add(reason, detail, len(s.given.Symbols)-s.leftOut.Rows())
}

func (e *evaluation) align(p *panel.Panel, given scores.Day) *section {
	s, date := &section{given: given}, given.Date
	bars := p.Bars(date)
	if len(bars.Symbols) == 0 {
		s.drop("no_bars", fmt.Sprintf("the market was closed or the workspace has no bars, first on %s", date))
		return s
	}
	if !e.label.ExistsOn(p.Calendar(), date) {
		s.drop("not_month_end", e.label.Name+" exists only at month ends")
		return s
	}
	var err error
	if s.universe, err = features.UniverseOn(p, date, e.Universe); err != nil {
		s.drop("incomplete_history", err.Error())
		return s
	}
	s.sources = slices.Repeat([]int{-1}, len(s.universe.Symbols))
	place, bar := 0, 0
	for row, symbol := range given.Symbols {
		if panel.Seek(s.universe.Symbols, &place, symbol) {
			s.sources[place] = row
			s.scored++
		} else {
			reason, detail := e.whyOutside(p, date, symbol, panel.Seek(bars.Symbols, &bar, symbol))
			s.leftOut.Add(reason, detail, 1)
		}
	}
	return s
}

func (e *evaluation) whyOutside(p *panel.Panel, date market.Date, symbol market.Symbol, traded bool) (reason, detail string) {
	switch listed, _ := p.Listing(symbol, date); {
	case !symbol.IsAShare():
		return "not_a_share", "the symbol is of an index, a fund, a bond or a B-share"
	case !traded:
		return "not_traded", "the stock has no bar that day: suspended, not listed, or not in the workspace"
	case symbol.Exchange() == market.BJ && !e.Universe.Beijing:
		return "beijing", "outside the universe, by universe.beijing"
	case int(date-listed) < e.Universe.MinListedDays:
		return "newly_listed", "outside the universe, by universe.min_listed_days"
	}
	return "st", "outside the universe, by universe.st"
}

// addLabels chooses the stocks that are measured, or drops the day.
func (e *evaluation) addLabels(p *panel.Panel, ahead *label.Ahead, s *section) (err error) {
	date := s.given.Date
	if exit, known := e.label.KnownOn(p.Calendar(), date); !known || exit > e.lastBar {
		s.drop("label_not_known", fmt.Sprintf("%s ends after the last bar, from %s on", e.label.Name, date))
		return nil
	}
	s.returns, err = ahead.Compute(e.label.Raw(), s.universe)
	if s.labels = s.returns; err == nil && e.label != e.label.Raw() {
		s.labels, err = ahead.Compute(e.label, s.universe)
	}
	if errors.Is(err, panel.ErrHistory) {
		s.drop("incomplete_history", err.Error())
		return nil
	} else if err != nil {
		return err
	}
	next, bar := p.Bars(p.Calendar().NextOpen(date)), 0
	s.used = make([]int, 0, s.scored)
	for place, row := range s.sources {
		switch {
		case row < 0:
		case !math.IsNaN(s.labels[place]):
			s.used = append(s.used, place)
		case panel.Seek(next.Symbols, &bar, s.universe.Symbols[place]):
			s.leftOut.Add("limit_up_next_day", "sealed at limit-up on the next day, so it cannot be bought", 1)
		default:
			s.leftOut.Add("suspended_next_day", "does not trade on the next day, so it cannot be bought", 1)
		}
	}
	switch {
	case len(s.used) < e.fewest():
		s.drop("too_few_stocks", fmt.Sprintf("a day needs %d stocks, and %s has %d", e.fewest(), date, len(s.used)))
	case !varies(s.ofUsed(s.given.Scores)):
		s.drop("equal_scores", fmt.Sprintf("every stock has the same score, first on %s", date))
	case !varies(features.Pick(s.labels, s.used)):
		s.drop("equal_labels", fmt.Sprintf("every stock has the same label, first on %s", date))
	}
	return nil
}

// fewest is the least number of stocks that is ranked and grouped.
func (o Options) fewest() int { return max(o.Groups, panel.MinQuorum) }

// ofUsed returns the measured stocks' values from a column of the given rows.
func (s *section) ofUsed(column []float64) []float64 {
	values := make([]float64, len(s.used))
	for i, place := range s.used {
		values[i] = column[s.sources[place]]
	}
	return values
}

// overUniverse returns the scores of the universe's stocks, with NaN for those that have none.
func (s *section) overUniverse() []float64 {
	values := make([]float64, len(s.sources))
	for place, row := range s.sources {
		if values[place] = math.NaN(); row >= 0 {
			values[place] = s.given.Scores[row]
		}
	}
	return values
}

func varies(x []float64) bool {
	return slices.ContainsFunc(x, func(value float64) bool { return value != x[0] })
}
