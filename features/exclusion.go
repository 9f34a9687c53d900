package features

import (
	"fmt"
	"slices"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// Exclusions returns the reasons for which a stock is not in a day's universe: none if it is in.
// It asks UniverseOn about one rule at a time, so the two cannot disagree.
func Exclusions(p *panel.Panel, day market.Date, rules config.Universe, symbol market.Symbol) (reasons []string) {
	excludes := func(rules config.Universe) bool {
		u, _ := UniverseOn(p, day, rules) // one that is too small to rank still lists its stocks
		return !slices.Contains(u.Symbols, symbol)
	}
	listed, dated := p.Listing(symbol, day)
	if excludes(config.Universe{ST: true, Beijing: true}) {
		return []string{whyNoBar(p, day, symbol)}
	}
	if excludes(config.Universe{ST: true, Beijing: rules.Beijing}) {
		reasons = append(reasons, "it is listed in Beijing, and universe.beijing is false")
	}
	if excludes(config.Universe{ST: rules.ST, Beijing: true}) {
		reasons = append(reasons, "it is under special treatment (ST), and universe.st is false")
	}
	if excludes(config.Universe{ST: true, Beijing: true, MinListedDays: rules.MinListedDays}) {
		since := "it was listed on"
		if !dated {
			since = "securities lacks it, and its first bar is of"
		}
		reasons = append(reasons, fmt.Sprintf("%s %s, %d days before, and universe.min_listed_days is %d", since, listed, day-listed, rules.MinListedDays))
	}
	return reasons
}

func whyNoBar(p *panel.Panel, day market.Date, symbol market.Symbol) string {
	listed, dated := p.Listing(symbol, day)
	switch {
	case !symbol.IsAShare():
		return "it is not an A-share"
	case IsSuspended(p, day, symbol):
		return "it was suspended"
	case dated && listed > day:
		return fmt.Sprintf("it was not listed until %s", listed)
	case !dated && listed == day:
		return "it has no bar that day, and securities does not list it; check the symbol"
	}
	return "it has no bar that day: it was suspended or delisted, or its bar is missing"
}

// IsSuspended reports whether a day's records say that a stock did not trade: by its status, or by a bar without volume.
func IsSuspended(p *panel.Panel, day market.Date, symbol market.Symbol) bool {
	records, status := p.Day(dataset.DailyBars, day), p.Day(dataset.DailyStatus, day)
	if row, found := panel.Find(records.Ints("symbol"), symbol); found {
		return records.Numbers("volume")[row] == 0
	}
	row, found := panel.Find(status.Ints("symbol"), symbol)
	return found && status.Ints("suspended")[row] == 1
}
