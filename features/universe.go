package features

import (
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/zeebo/xxh3"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
)

// minUniverse is the fewest stocks that make a cross-section.
const minUniverse = 3

// MaxUniverse is the most stocks that may trade on a day: about twenty times the market.
const MaxUniverse = 100_000

// Universe is the stocks that are scored on a day, in symbol order.
type Universe struct {
	Date     market.Date
	Symbols  []market.Symbol
	Rows     []int  // each stock's row in the day's bars
	Digest   uint64 // a hash of Symbols
	Degraded []run.Degradation
}

// UniverseSource hashes the records that decide a day's universe, unless it lacks listing dates: then any earlier bar may.
func UniverseSource(p *panel.Panel, day market.Date) (digests [4]uint64) {
	for i, schema := range []*dataset.Schema{dataset.DailyBars, dataset.DailyStatus, dataset.Names, dataset.Securities} {
		digests[i] = p.Digest(schema, market.Calendar{day})
	}
	return digests
}

// UniverseOn returns the stocks that traded on a day and that the rules admit. It uses nothing from later days.
func UniverseOn(p *panel.Panel, day market.Date, rules config.Universe) (Universe, error) {
	bars := p.Bars(day)
	if err := CheckSize(day, len(bars.Symbols)); err != nil {
		return Universe{}, err
	}
	u := Universe{Date: day, Symbols: make([]market.Symbol, 0, len(bars.Symbols)), Rows: make([]int, 0, len(bars.Symbols))}
	unflagged, undated, listing := 0, 0, p.Listings(day)
	for row, symbol := range bars.Symbols {
		if symbol.Exchange() == market.BJ && !rules.Beijing {
			continue
		}
		listed, dated := listing(symbol)
		if !dated && rules.MinListedDays > 0 {
			undated++
		}
		if rules.MinListedDays > 0 && int(day-listed) < rules.MinListedDays {
			continue
		}
		st, flagged := p.BarST(day, bars, row)
		if !flagged && !rules.ST {
			unflagged++
		}
		if !st || rules.ST {
			u.Symbols, u.Rows = append(u.Symbols, symbol), append(u.Rows, row)
		}
	}
	u.Digest = xxh3.Hash(arrow.GetBytes(dataset.Convert[uint32](u.Symbols)))
	if unflagged > 0 {
		u.Degraded = append(u.Degraded, run.Degradation{Reason: run.NoSTFlags, Detail: fmt.Sprintf("%d stocks have no ST flag or name", unflagged)})
	}
	if undated > 0 {
		u.Degraded = append(u.Degraded, run.Degradation{Reason: run.NoListingDate, Detail: fmt.Sprintf("%d stocks are not in securities", undated)})
	}
	switch {
	case len(u.Symbols) >= minUniverse:
		return u, nil
	case undated > 0:
		return u, panel.Incomplete("too little history for %s: %d of its %d stocks are known to have been listed for %d days; import securities, or earlier bars",
			day, len(u.Symbols), len(bars.Symbols), rules.MinListedDays)
	}
	return u, panel.Incomplete("on %s only %d of %d traded stocks are in the universe, too few to rank; import more bars, or widen the universe setting",
		day, len(u.Symbols), len(bars.Symbols))
}

// CheckSize refuses a day with more stocks than that.
func CheckSize(day market.Date, stocks int) error {
	if stocks > MaxUniverse {
		return fmt.Errorf("%d stocks have bars on %s, over the limit of %d; import only listed A-shares", stocks, day, MaxUniverse)
	}
	return nil
}
