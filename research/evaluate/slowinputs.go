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

// exposures returns each universe's styles, which are empty unless they are asked for and the bars are whole.
func (e *evaluation) exposures(p *panel.Panel, universes []features.Universe) ([]styles.Day, error) {
	none := make([]styles.Day, len(universes))
	if !e.Styles {
		return none, nil
	}
	days, err := styles.On(p, universes)
	if errors.Is(err, panel.ErrHistory) {
		detail := fmt.Sprintf("no styles from %s to %s: %v", universes[0].Date, universes[len(universes)-1].Date, err)
		e.caveats.Note([]run.Degradation{{Reason: run.BrokenHistory, Detail: detail}})
		return none, nil
	}
	for i, day := range days { // the result names the absent styles, and a history is shortest at its start
		e.caveats.Note(slices.DeleteFunc(day.Degraded, func(d run.Degradation) bool {
			return d.Reason == run.AbsentInput || d.Reason == run.ShortHistory && (i > 0 || len(e.days) > 0)
		}))
	}
	return days, err
}
