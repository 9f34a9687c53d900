package vix

import (
	"maps"
	"math"
	"slices"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// contracts are the quotes that share an expiry, by strike.
type contracts struct {
	days        int
	calls, puts map[float64][]Quote
}

// chainOf returns the underlying's expiries that are not about to end, nearest first.
func chainOf(quotes *dataset.Table, settings config.Options) []contracts {
	var chain []contracts
	expiries, kinds, strikes := quotes.Ints("expiry"), quotes.Texts("kind"), quotes.Numbers("strike")
	last, bid, ask := quotes.Numbers("last"), quotes.Numbers("bid"), quotes.Numbers("ask")
	for row, underlying := range quotes.Texts("underlying") {
		days := int(market.Date(expiries[row]) - quotes.Date(row))
		if underlying != settings.Underlying || days <= settings.RollDays || strikes[row] <= 0 {
			continue
		}
		if len(chain) == 0 || chain[len(chain)-1].days != days {
			chain = append(chain, contracts{days, map[float64][]Quote{}, map[float64][]Quote{}})
		}
		side := chain[len(chain)-1].calls
		if kinds[row] == "put" {
			side = chain[len(chain)-1].puts
		}
		side[strikes[row]] = append(side[strikes[row]], QuoteOf(last[row], bid[row], ask[row]))
	}
	return chain
}

// QuoteOf takes the mid of a bid and an ask, or without both the last price. Absent values are NaN.
// No option trades at 0, so such a price is absent too.
func QuoteOf(last, bid, ask float64) Quote {
	switch {
	case bid == 0:
		return Quote{Price: math.NaN(), ZeroBid: true}
	case bid > 0 && ask > 0:
		return Quote{Price: (bid + ask) / 2}
	case last > 0:
		return Quote{Price: last}
	}
	return Quote{Price: math.NaN()}
}

func (c contracts) strikes() []Strike {
	all := slices.AppendSeq(slices.Collect(maps.Keys(c.calls)), maps.Keys(c.puts))
	slices.Sort(all)
	var strikes []Strike
	for _, strike := range slices.Compact(all) {
		strikes = append(strikes, Strike{Strike: strike, Call: meanOf(c.calls[strike]), Put: meanOf(c.puts[strike])})
	}
	return strikes
}

// meanOf joins the contracts at one strike: a dividend can adjust an old one onto a new one's.
func meanOf(quotes []Quote) Quote {
	sum, count, zeroBid := 0.0, 0.0, false
	for _, quote := range quotes {
		if zeroBid = zeroBid || quote.ZeroBid; quote.isUsable() {
			sum, count = sum+quote.Price, count+1
		}
	}
	if count == 0 {
		return Quote{Price: math.NaN(), ZeroBid: zeroBid}
	}
	return Quote{Price: sum / count}
}
