// Package backtest follows strategies through a workspace's history, in whole shares and fen, under the market's rules.
package backtest

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/benchmark"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/internal/parallel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/research/scores"
	"github.com/dailyalpha/dailyalpha/service"
)

// Backtest runs some variants side by side, in one pass over the history.
type Backtest struct {
	Settings config.Settings
	Scores   *scores.Set
	Variants []Variant
	// To is the last day of trading. Without it, that is the day after the last scores.
	To           market.Date
	KeepUnscored bool
	Progress     func(done, total int) // may be nil
}

// preparer is a strategy that works faster if it is told each month of the dates to come, with preparedDays more loaded.
type preparer interface {
	Prepare(p *panel.Panel, from, to market.Date)
}

const preparedDays = 250

// pass is a backtest under way.
type pass struct {
	Backtest
	accounts   []*account
	yardsticks map[string]*yardstick // by index
	universe   features.Universe     // at the last close
	average    []float64             // the universe's mean return on each of the dates
	dates      market.Calendar       // on which orders could be filled
	pending    []scores.Day          // read, and not yet reached
	readTo     market.Date
	leftOut    scores.Tally
	caveats    caveats
}

// Run starts in cash at the close of the first scored day.
func (b Backtest) Run(ctx context.Context, history *service.History) (*Result, error) {
	_, last, err := history.Span()
	if err != nil {
		return nil, err
	}
	s := &pass{Backtest: b, yardsticks: map[string]*yardstick{}, leftOut: slices.Clone(b.Scores.LeftOut)}
	reach := service.Reach{Back: benchmark.Lookback, Ahead: 1, Inputs: slices.Clone(yardstickInputs)}
	var preparers []preparer
	for _, v := range b.Variants {
		s.accounts = append(s.accounts, newAccount(v, b.Settings.Portfolio))
		s.yardsticks[v.Settings.Index] = &yardstick{index: benchmark.Follower{Index: benchmark.Named(v.Settings.Index)}}
		needs := v.Strategy.Needs()
		reach.Back, reach.Inputs = max(reach.Back, needs.Lookback), append(reach.Inputs, needs.Inputs...)
		if one, ok := v.Strategy.(preparer); ok {
			preparers, reach.Ahead = append(preparers, one), preparedDays
		}
	}
	scored := b.Scores.Dates()
	from, lastScored := scored[0], scored[len(scored)-1]
	to := min(last, cmp.Or(b.To, lastScored+panel.QuorumDays))
	err = history.Walk(ctx, from, to, reach, func(days market.Calendar) error {
		for _, one := range preparers {
			if len(days) > 0 {
				one.Prepare(history.Panel, days[0], to)
			}
		}
		for _, day := range days {
			if b.To == 0 && day > lastScored {
				to = min(to, day)
			}
			if day > to {
				break
			}
			if err := s.readScores(ctx, day.MonthEnd()); err != nil {
				return err
			}
			if err := cmp.Or(ctx.Err(), s.step(history.Panel, day, day == to)); err != nil {
				return err
			}
			if b.Progress != nil {
				b.Progress(int(day-from), int(to-from)+1)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if err := s.readScores(ctx, market.MaxDate); err != nil {
		return nil, err
	}
	s.scoresOn(market.MaxDate)
	if len(s.dates) == 0 || !slices.ContainsFunc(s.accounts, func(a *account) bool { return len(a.decisions) > 0 }) {
		return nil, fmt.Errorf("nothing was traded: that takes scores for the universe on a trading day, and bars on the next. "+
			"The scores are from %s to %s, and the bars end on %s. Left out: %s", from, lastScored, last, cmp.Or(s.leftOut.String(), "nothing"))
	}
	return s.result(), nil
}

// step trades through a day on what was decided the evening before, and then decides for the next.
func (s *pass) step(p *panel.Panel, day market.Date, isLast bool) error {
	previous := s.universe.Date
	if previous != 0 {
		if err := s.measure(p, previous, day); err != nil {
			return err
		}
	}
	var err error
	if s.universe, err = features.UniverseOn(p, day, s.Settings.Universe); err != nil {
		return err
	}
	s.caveats.addDegraded(s.universe.Degraded, day)
	evening := evening{panel: p, Day: s.inUniverse(s.scoresOn(day)), keepUnscored: s.KeepUnscored}
	evening.Date = day
	return parallel.Try(len(s.accounts), func(i int) error {
		a := s.accounts[i]
		if previous != 0 {
			a.trade(newSession(p, day))
		}
		if isLast {
			return nil
		}
		if err := a.decide(evening); err != nil {
			return fmt.Errorf("%s: %w", a.Name, err)
		}
		return nil
	})
}

// measure takes the benchmarks' returns. It refuses a gap in the bars, whose returns would pass for corporate actions.
func (s *pass) measure(p *panel.Panel, previous, day market.Date) error {
	w, err := p.Window(day, 2, s.universe.Symbols)
	if err != nil {
		return err
	}
	s.caveats.addDegraded(w.Degraded, day)
	var sum float64
	today := w.On(1)
	for i, price := range today.Close {
		if today.Volume[i] > 0 {
			sum += price/today.PreClose[i] - 1
		}
	}
	s.dates, s.average = append(s.dates, day), append(s.average, sum/float64(len(s.universe.Symbols)))
	for _, y := range s.yardsticks {
		y.measure(p, previous, day)
	}
	return nil
}
