package risk

import (
	"maps"
	"slices"

	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/features/styles"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// suppliedDays is more trading days than a desk's own exposures hold for.
const suppliedDays = 30

// sections keeps each date's section until the data behind it changes.
type sections struct {
	byDate map[market.Date]*section
	// Reference data is slow to hash, so one digest of it, up to the latest of the dates, serves them all.
	latest     market.Date
	references uint64
}

// on returns the section of each date. Those that it lacks are made in one pass over the bars.
func (c *sections) on(p *panel.Panel, dates market.Calendar) ([]*section, error) {
	if c.byDate == nil || c.references != referenceDigest(p, c.latest) {
		*c = sections{byDate: map[market.Date]*section{}}
	}
	var lacking market.Calendar
	for _, date := range dates {
		if s := c.byDate[date]; s == nil || s.digest != flowDigest(p, date) {
			lacking = append(lacking, date)
		}
	}
	if len(lacking) > 0 {
		fresh, err := newSections(p, lacking)
		if err != nil {
			return nil, err
		}
		for _, s := range fresh {
			c.byDate[s.date], c.latest = s, max(c.latest, s.date)
		}
		c.references = referenceDigest(p, c.latest)
	}
	found := make([]*section, len(dates))
	for i, date := range dates {
		found[i] = c.byDate[date]
	}
	return found, nil
}

// keep forgets the sections up to a day, but for those of some dates.
func (c *sections) keep(dates market.Calendar, day market.Date) {
	maps.DeleteFunc(c.byDate, func(date market.Date, _ *section) bool { return date <= day && !slices.Contains(dates, date) })
}

func flowDigest(p *panel.Panel, date market.Date) (digest uint64) {
	days := p.Calendar().UpTo(date, styles.Set{}.Describe().Lookback)
	for _, schema := range Inputs() {
		if schema == dataset.Exposures {
			digest = 31*digest + p.Digest(schema, days.UpTo(date, suppliedDays))
		} else if schema.IsFlow() {
			digest = 31*digest + p.Digest(schema, days)
		}
	}
	return digest
}

func referenceDigest(p *panel.Panel, date market.Date) (digest uint64) {
	for _, schema := range Inputs() {
		if !schema.IsFlow() {
			digest = 31*digest + p.Digest(schema, market.Calendar{date})
		}
	}
	return digest
}
