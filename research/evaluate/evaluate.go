// Package evaluate measures how well scores predicted returns. docs/evaluation.md defines each statistic.
package evaluate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/engine"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/benchmark"
	"github.com/dailyalpha/dailyalpha/features/label"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/features/styles"
	"github.com/dailyalpha/dailyalpha/internal/parallel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/research/scores"
	"github.com/dailyalpha/dailyalpha/service"
)

// stretch is how many calendar days are loaded and measured together.
const stretch = 183

// Options say what to measure.
type Options struct {
	Universe config.Universe
	Label    string // "" is the scores' own
	Groups   int
	Brief    bool // only the ICs, groups and years of the whole universe
	Styles   bool // also exposures to styles, which need years of earlier bars
	// Progress may be nil.
	Progress func(done, total int)
}

// Check refuses options that no scores could meet, so that it can be asked before they are loaded.
func (o Options) Check() error {
	if o.Groups < 2 || o.Groups > maxGroups {
		return fmt.Errorf("--groups is %d, and must be from 2 to %d", o.Groups, maxGroups)
	}
	if o.Brief && o.Styles {
		return errors.New("--brief leaves out the styles; give --brief or --styles")
	}
	_, err := label.Named(cmp.Or(o.Label, label.Return10.Name))
	return err
}

// evaluation is a run under way.
type evaluation struct {
	Options
	label   label.Label
	history *service.History
	lastBar market.Date
	caveats service.Sweep
	days    []*day // those that could be measured
	rows    Rows
}

// Run measures scores against a workspace's bars.
func Run(ctx context.Context, history *service.History, set *scores.Set, o Options) (*Result, error) {
	of, err := label.Named(cmp.Or(o.Label, set.Label))
	if err = cmp.Or(o.Check(), err); err != nil {
		return nil, err
	}
	e := &evaluation{Options: o, label: measuredBy(of), history: history, rows: Rows{Given: set.LeftOut.Rows(), LeftOut: slices.Clone(set.LeftOut)}}
	if _, e.lastBar, err = e.history.Span(); err != nil {
		return nil, err
	}
	dates := set.Dates()
	for rest := dates; len(rest) > 0; {
		n := len(rest.Between(0, rest[0]+stretch))
		if n < len(rest) {
			history.ReadAhead(rest[n], min(rest[n]+stretch, rest[len(rest)-1]))
		}
		given, err := set.Read(ctx, rest[0], rest[n-1])
		if err != nil {
			return nil, err
		}
		if err := cmp.Or(ctx.Err(), e.addStretch(ctx, given)); err != nil {
			return nil, err
		}
		if rest = rest[n:]; o.Progress != nil {
			o.Progress(len(dates)-len(rest), len(dates))
		}
	}
	if len(e.days) == 0 {
		return nil, fmt.Errorf("no day of %s can be evaluated: %s", set.Name, e.rows.LeftOut)
	}
	return e.result(set), nil
}

func (e *evaluation) reach() service.Reach {
	reach := service.Reach{Back: 1, Ahead: e.label.Lag()}
	if e.Styles {
		reach = service.ReachOf(engine.NeedsOfSet(styles.Set{}))
	}
	if !e.Brief {
		reach.Back, reach.Ahead = max(reach.Back, benchmark.Lookback), max(e.label.Lag(), slices.Max(horizons)+1)
		reach.Inputs = slices.Concat(reach.Inputs, benchmark.Inputs)
	}
	return reach
}

// addStretch measures days side by side, and adds them in order, so that no sum depends on timing.
func (e *evaluation) addStretch(ctx context.Context, given []scores.Day) error {
	reach := e.reach()
	if err := e.history.Cover(given[0].Date, given[len(given)-1].Date, reach); err != nil {
		return err
	}
	p, sections := e.history.Panel, make([]*section, len(given))
	parallel.Do(len(given), func(i int) { sections[i] = e.align(p, given[i]) })
	sound := slices.DeleteFunc(slices.Clone(sections), func(s *section) bool { return s.dropped })
	if len(sound) > 0 {
		if err := e.measureAll(ctx, p, sound, reach.Ahead); err != nil {
			return err
		}
	}
	for i, s := range sections {
		e.rows.Given += len(given[i].Symbols)
		for _, count := range s.leftOut {
			e.rows.LeftOut.Add(count.Reason, count.Detail, count.Rows)
		}
		if !s.dropped {
			e.days, e.rows.Used = append(e.days, s.day), e.rows.Used+len(s.used)
			e.rows.Unscored += len(s.universe.Symbols) - s.scored
			e.caveats.Note(s.universe.Degraded)
		}
	}
	return nil
}

func (e *evaluation) measureAll(ctx context.Context, p *panel.Panel, sections []*section, lag int) error {
	universes := make([]features.Universe, len(sections))
	for i, s := range sections {
		universes[i] = s.universe
	}
	ahead := label.NewAhead(p, universes, lag)
	e.caveats.Note(ahead.Degraded)
	latest, err := e.exposures(p, universes)
	if err != nil {
		return err
	}
	if !e.Brief {
		findMembers(p, sections)
	}
	return parallel.Try(len(sections), func(i int) error {
		s := sections[i]
		if err := cmp.Or(ctx.Err(), e.addLabels(p, ahead, s)); err != nil || s.dropped {
			return err
		}
		if v := e.measureWhole(p, s); !e.Brief {
			return e.measureParts(p, ahead, s, v, latest[i])
		}
		return nil
	})
}
