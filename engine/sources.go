package engine

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
)

// identify hashes each opinion's sources, which is far cheaper than forming it.
func (s *Scorer) identify(p *panel.Panel, u features.Universe, opinions []opinion) {
	common, read := xxh3.HashStringSeed(s.Arithmetic, u.Digest), map[features.Set]uint64{}
	for i := range opinions {
		o := &opinions[i]
		if o.err != nil {
			continue
		}
		o.source = xxh3.HashStringSeed(o.version.Hash, common)
		for _, set := range o.version.sets {
			if read[set] == 0 && o.err == nil {
				read[set], o.err = SourceOf(p, u.Date, 0, set)
			}
			o.source = mix(o.source, read[set])
		}
	}
}

// SourceOf mixes into a hash all the data that decides a set's features on a day. With an error the hash is 0.
func SourceOf(p *panel.Panel, day market.Date, source uint64, set features.Set) (uint64, error) {
	reads, needs := set.Describe(), NeedsOfSet(set)
	if _, err := p.Days(day, max(1, reads.Required)); err != nil {
		return 0, err
	}
	for _, input := range reads.Inputs {
		source = mix(source, p.Digest(input, p.Calendar().UpTo(day, needs.daysOf(input))))
	}
	return source, nil
}

func mix(hash, more uint64) uint64 {
	return xxh3.HashSeed(binary.LittleEndian.AppendUint64(nil, more), hash)
}

func (s *Scorer) traceModels(opinions []opinion) {
	for _, o := range opinions {
		if o.version != nil {
			s.trace.models = xxh3.HashStringSeed(o.version.Hash, s.trace.models)
		}
	}
}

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
