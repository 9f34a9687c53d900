package engine

import (
	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
)

// ahead computes one set's features for the days that will be wanted next along with today's, since days share most
// of the work. A day gets the same bits either way.
type ahead struct {
	set  features.Set
	days map[market.Date]computedDay
	last market.Date
}

type computedDay struct {
	features.Values
	source uint64
}

// compute returns a universe's features. Of the expected days, only those after the universe's matter.
func (a *ahead) compute(p *panel.Panel, u features.Universe, rules config.Universe, expected market.Calendar) (features.Values, error) {
	if day, found := a.days[u.Date]; found && day.source == a.source(p, u) {
		if u.Date == a.last {
			a.days = nil
		}
		return day.Values, nil
	}
	universes := []features.Universe{u}
	for _, day := range expected.After(u.Date, features.DaysAtATime(a.set, len(u.Symbols))-1) {
		if later, err := features.UniverseOn(p, day, rules); err == nil {
			universes = append(universes, later)
		}
	}
	if len(universes) == 1 {
		return features.ComputeOne(a.set, p, u)
	}
	values, err := a.set.Compute(p, universes)
	if err != nil { // which may be another day's
		return features.ComputeOne(a.set, p, u)
	}
	a.days, a.last = map[market.Date]computedDay{}, universes[len(universes)-1].Date
	for i, each := range universes {
		a.days[each.Date] = computedDay{values[i], a.source(p, each)}
	}
	return values[0], nil
}

func (a *ahead) source(p *panel.Panel, u features.Universe) uint64 {
	source, _ := SourceOf(p, u.Date, u.Digest, a.set) // 0 for a day that cannot be computed, and so is never kept
	return source
}

func (s *Scorer) aheadOf(set features.Set) *ahead {
	if s.ahead == nil {
		s.ahead = map[features.Set]*ahead{}
	}
	if s.ahead[set] == nil {
		s.ahead[set] = &ahead{set: set}
	}
	return s.ahead[set]
}
