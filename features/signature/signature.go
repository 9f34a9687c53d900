// Package signature is the feature sets of log-signatures of daily and minute bars.
//
// A window's signature is defined as the product of its days' signatures, oldest first. So the product of all but
// the last can be built before the open, and the last extended as bars arrive, with the same bits as in batch.
package signature

import (
	"fmt"
	"slices"
	"sync"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/features/signature/algebra"
	"github.com/dailyalpha/dailyalpha/market"
)

// Set gives, for each pair of open, high, low, close and log volume, the depth-5 log-signature of the z-scored pair
// with time, as Gaussian ranks across the day's universe. It may be used from many goroutines.
type Set struct {
	name        string
	branches    []*branch
	description func() features.Description // made when first wanted, since it needs the algebra compiled
}

// New returns signature_daily, signature_minute, and signature, which is the two in that order and shares
// what they keep. The settings must be valid.
func New(settings config.Signature) (daily, minute, both *Set) {
	days := &branch{name: "daily", days: settings.DailyDays}
	minutes := &branch{name: "minute", days: settings.MinuteDays, step: settings.MinuteStep}
	return newSet("signature_daily", days), newSet("signature_minute", minutes), newSet("signature", days, minutes)
}

func newSet(name string, branches ...*branch) *Set {
	return &Set{name, branches, sync.OnceValue(func() features.Description { return describe(name, branches) })}
}

func describe(name string, branches []*branch) features.Description {
	d := features.Description{Name: name, Fingerprint: name + "/1", Shape: []int{algebra.Size}}
	if len(branches) > 1 {
		d.Shape = []int{len(branches), algebra.Size}
	}
	for _, b := range branches {
		d.Fingerprint += fmt.Sprintf("/%dd", b.days)
		if b.step > 0 {
			d.Fingerprint += fmt.Sprintf("%dm", b.step)
		}
		d.Lookback, d.Inputs = max(d.Lookback, b.days), b.inputs()
		for pair := range slices.Chunk(columns(), algebra.PairSize) {
			for _, column := range pair { // a pair's first words are its letters, time first
				d.Columns = append(d.Columns, fmt.Sprintf("%s_%s%s_%s", b.name, pair[1].Word, pair[2].Word, column.Word))
			}
		}
	}
	d.Required = d.Lookback
	return d
}

// Name is that of the description, and costs nothing.
func (s *Set) Name() string { return s.name }

// Describe implements features.Set.
func (s *Set) Describe() features.Description { return s.description() }

// MinuteHistory returns how many trading days of minute bars the set reads, the scored one included, which may be
// fewer than its Lookback, and the step in which to summarise them. Both are 0 if it reads none.
func (s *Set) MinuteHistory() (days, step int) {
	if last := s.branches[len(s.branches)-1]; last.step > 0 {
		return last.days, last.step
	}
	return 0, 0
}

// Prepare does ahead of time all that a day needs from the days before it, in place of what was kept for any other.
// It changes no result, and what fails here fails again, with its error, in Compute.
func (s *Set) Prepare(p *panel.Panel, day market.Date) {
	for _, b := range s.branches {
		b.live.Lock()
		_ = b.prepare(p, day, p.Calendar().UpTo(day-1, b.days-1))
		b.live.Unlock()
	}
}

// Compute implements features.Set.
func (s *Set) Compute(p *panel.Panel, universes []features.Universe) ([]features.Values, error) {
	return s.compute(p, universes, rank)
}

// LogSignatures is Compute without the ranks.
func (s *Set) LogSignatures(p *panel.Panel, universes []features.Universe) ([]features.Values, error) {
	return s.compute(p, universes, func([]float32, features.Universe) error { return nil })
}

func (s *Set) compute(p *panel.Panel, universes []features.Universe, finish func([]float32, features.Universe) error) ([]features.Values, error) {
	var joined []features.Values
	for _, b := range s.branches {
		values, err := b.logSignatures(p, universes)
		if err != nil {
			return nil, err
		}
		for i, u := range universes {
			if err := finish(values[i].Data, u); err != nil {
				return nil, err
			}
			if joined != nil {
				values[i], joined[i] = sideBySide(joined[i], values[i]), features.Values{}
			}
		}
		joined = values
	}
	return joined, nil
}

func sideBySide(left, right features.Values) features.Values {
	both := features.Values{Data: make([]float32, 0, 2*len(left.Data)), Degraded: left.Degraded}
	for at := 0; at < len(left.Data); at += algebra.Size {
		both.Data = append(append(both.Data, left.Data[at:at+algebra.Size]...), right.Data[at:at+algebra.Size]...)
	}
	for _, d := range right.Degraded {
		if !slices.Contains(both.Degraded, d) {
			both.Degraded = append(both.Degraded, d)
		}
	}
	return both
}
