package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/engine"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/label"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
)

// caveatsPerReason is how many details of one reason are kept, as most differ by day. Every absent input is named.
const caveatsPerReason = 3

// Sweep goes through a history's days for exports and training. Days for which the history is incomplete are left
// out, and it keeps what there is to say of those and of the rest.
type Sweep struct {
	History  *History
	Universe config.Universe
	From, To market.Date
	Wanted   func(market.Date) bool // nil wants every trading day

	LeftOut  []error
	Degraded []run.Degradation
}

// Universes visits each day's universe, with all that it reaches loaded.
func (s *Sweep) Universes(ctx context.Context, reach Reach, visit func(features.Universe) error) error {
	return s.Months(ctx, reach, func(month []features.Universe) error {
		for _, u := range month {
			if err := s.tolerate(visit(u)); err != nil {
				return err
			}
		}
		return nil
	})
}

// Features visits each day's features, with so many later trading days loaded too.
func (s *Sweep) Features(ctx context.Context, set features.Set, ahead int, visit func(features.Universe, features.Values) error) error {
	reach := ReachOf(engine.NeedsOfSet(set))
	reach.Ahead = ahead
	return s.Months(ctx, reach, func(month []features.Universe) error {
		for batch := range slices.Chunk(month, features.DaysAtATime(set, len(month[0].Symbols))) {
			if err := cmp.Or(ctx.Err(), s.compute(set, batch, visit)); err != nil {
				return err
			}
		}
		return nil
	})
}

// Labels visits each day's labels.
func (s *Sweep) Labels(ctx context.Context, of label.Label, visit func(features.Universe, []float64) error) error {
	return s.Universes(ctx, Reach{Back: 1, Ahead: of.Lag()}, func(u features.Universe) error {
		labels, err := of.Compute(s.History.Panel, u)
		if err != nil {
			return err
		}
		s.Note(of.Shortfalls(s.History.Panel, u))
		return visit(u, labels)
	})
}

func (s *Sweep) compute(set features.Set, batch []features.Universe, visit func(features.Universe, features.Values) error) error {
	return s.Together(batch, func(days []features.Universe) error {
		values, err := set.Compute(s.History.Panel, days)
		for i := 0; err == nil && i < len(values); i++ {
			s.Note(values[i].Degraded)
			err = s.tolerate(visit(days[i], values[i]))
		}
		return err
	})
}

// Together does work that days share. If some lack history it tries each half, until only those days are left out.
func (s *Sweep) Together(days []features.Universe, work func([]features.Universe) error) error {
	err, half := work(days), len(days)/2
	if !errors.Is(err, panel.ErrHistory) || half == 0 {
		return s.tolerate(err)
	}
	if err := s.Together(days[:half], work); err != nil {
		return err
	}
	return s.Together(days[half:], work)
}

// Months visits the universes a month at a time, for work that is shared between days or spread over them.
func (s *Sweep) Months(ctx context.Context, reach Reach, visit func([]features.Universe) error) error {
	return s.History.Walk(ctx, s.From, s.To, reach, func(days market.Calendar) error {
		var month []features.Universe
		for _, day := range days {
			if s.Wanted != nil && !s.Wanted(day) {
				continue
			}
			if u, err := features.UniverseOn(s.History.Panel, day, s.Universe); err != nil {
				s.LeftOut = append(s.LeftOut, err)
			} else {
				s.Note(u.Degraded)
				month = append(month, u)
			}
		}
		if len(month) == 0 {
			return nil
		}
		return visit(month)
	})
}

func (s *Sweep) tolerate(err error) error {
	if errors.Is(err, panel.ErrHistory) {
		s.LeftOut = append(s.LeftOut, err)
		return nil
	}
	return err
}

// Note adds to the Caveats what a visitor found degraded.
func (s *Sweep) Note(degraded []run.Degradation) {
	for _, d := range degraded {
		alike := slices.DeleteFunc(slices.Clone(s.Degraded), func(other run.Degradation) bool { return other.Reason != d.Reason })
		if (len(alike) < caveatsPerReason || d.Reason == run.AbsentInput) && !slices.Contains(alike, d) {
			s.Degraded = append(s.Degraded, d)
		}
	}
}

// Caveats returns a line for each thing that a user should know of what was visited.
func (s *Sweep) Caveats() []string {
	var lines []string
	if len(s.LeftOut) > 0 {
		lines = append(lines, fmt.Sprintf("left out %d days; the first: %v", len(s.LeftOut), s.LeftOut[0]))
	}
	for _, d := range s.Degraded {
		lines = append(lines, fmt.Sprintf("degraded, %s: %s", d.Reason, d.Detail))
	}
	return lines
}
