package engine

import (
	"maps"
	"slices"

	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/internal/parallel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
)

type keptUniverse struct {
	features.Universe
	source [4]uint64
}

// universesOn returns the universes of the days of a vote's ICs. A day that has none gets one without stocks.
// They are kept for the next vote, which reads all but one of them again.
func (s *Scorer) universesOn(p *panel.Panel, days market.Calendar) []keptUniverse {
	universes := make([]keptUniverse, len(days))
	parallel.Do(len(days), func(d int) {
		source := features.UniverseSource(p, days[d])
		if universes[d] = s.universes[days[d]]; universes[d].source == source {
			return
		}
		u, err := features.UniverseOn(p, days[d], s.Universe)
		if err != nil {
			universes[d] = keptUniverse{Date: days[d]}
		} else if universes[d] = (keptUniverse{Universe: u}); !slices.ContainsFunc(u.Degraded, lacksListings) {
			universes[d].source = source
		}
	})
	if s.universes == nil {
		s.universes = map[market.Date]keptUniverse{}
	}
	for d, day := range days {
		s.universes[day] = universes[d]
	}
	maps.DeleteFunc(s.universes, func(day market.Date, _ keptUniverse) bool { return len(days) > 0 && day < days[0]-panel.QuorumDays })
	return universes
}

func lacksListings(d run.Degradation) bool { return d.Reason == run.NoListingDate }
