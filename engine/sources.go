package engine

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
)

// sources hashes, kind by kind, what the run under way has come from.
func (s *Scorer) sources(view View, signal Signal, u features.Universe, opinions []opinion, degraded []run.Degradation) run.Sources {
	p := view.Panel
	var versions []*Version
	for _, o := range opinions {
		if o.version != nil {
			versions = append(versions, o.version)
		}
	}
	needs := NeedsOf([]Signal{signal}, versions)
	days := slices.DeleteFunc(slices.Clone(p.Calendar().UpTo(view.Date, needs.Lookback)),
		func(day market.Date) bool { return len(p.Bars(day).Symbols) == 0 })
	data := mix(s.trace.data, p.Digest(dataset.DailyBars, days))
	for _, input := range needs.Inputs {
		data = mix(data, p.Digest(input, days.UpTo(view.Date, needs.daysOf(input))))
	}
	broken := slices.DeleteFunc(slices.Clone(degraded), func(d run.Degradation) bool { return d.Reason != run.BrokenHistory })
	data = xxh3.HashSeed(fmt.Append(nil, view.coverage.missing, view.coverage.degradations(1), u.Degraded, broken), data)
	if len(signal.Neutralise) > 0 {
		for i, symbol := range u.Symbols {
			data = mix(xxh3.HashStringSeed(p.Industry(symbol, u.Date), data), math.Float64bits(p.MarketCap(u.Date, u.Rows[i])))
		}
	}
	return run.Sources{Data: strconv.FormatUint(data, 16), Models: strconv.FormatUint(s.trace.models, 16), Arithmetic: s.Arithmetic}
}
