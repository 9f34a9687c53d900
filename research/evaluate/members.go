package evaluate

import (
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/benchmark"
	"github.com/dailyalpha/dailyalpha/features/panel"
)

// basket is an index's members on a day, or why they are not known.
type basket struct {
	benchmark.Basket
	absent error
}

// findMembers gives each section its baskets.
func findMembers(p *panel.Panel, sections []*section) {
	for _, index := range benchmark.All {
		follower := benchmark.Follower{Index: index}
		for _, s := range sections {
			members, absent := follower.Members(p, s.given.Date)
			s.baskets = append(s.baskets, basket{members, absent})
		}
	}
}

func (e *evaluation) measureIndices(s *section, v view, controls features.Neutraliser) {
	for _, basket := range s.baskets {
		places, member := make([]int, 0, len(basket.Symbols)), 0
		for place, symbol := range v.symbols {
			if panel.Seek(basket.Symbols, &member, symbol) {
				places = append(places, place)
			}
		}
		members := v.among(places)
		m := members.measure(ranked(features.Pick(v.ranks, places)), e.Groups)
		m.regress(features.Pick(v.scores, places), members.returns, controls.Among(places))
		s.day.indices = append(s.day.indices, indexDay{m, basket.StandIn, basket.absent})
	}
}
