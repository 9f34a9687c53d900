package engine

import (
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/dailyalpha/dailyalpha/aggregate"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
)

// rememberedDays is how long, in calendar days, scores are kept in memory: until their ICs have been measured.
const rememberedDays = 45

// opinion is what one model says of one day, or in err why it says nothing.
type opinion struct {
	model   string
	version *Version
	loaded  bool
	source  uint64 // a hash of everything that decides the scores
	err     error

	scores, spread, deviation []float64
	degraded                  []run.Degradation
}

type opinionKey struct {
	model string
	day   market.Date
}

// daysRequired returns the longest window without which one of the opinions could not have been formed.
func daysRequired(opinions []opinion) int {
	days := 1
	for _, o := range opinions {
		for i := 0; o.err == nil && i < len(o.version.sets); i++ {
			days = max(days, o.version.sets[i].Describe().Required)
		}
	}
	return days
}

func isHistory(err error) bool { return errors.Is(err, panel.ErrHistory) }

// choose starts an opinion for each model by finding its version.
func (s *Scorer) choose(models []string, day market.Date, load bool) ([]opinion, error) {
	opinions := make([]opinion, len(models))
	for i, model := range models {
		version, err := s.Models.For(model, day, load)
		if err != nil && !isNoVersion(err) {
			return nil, err
		}
		if err == nil && day < version.FirstDate {
			return nil, fmt.Errorf("%s may not score %s", version, day)
		}
		opinions[i] = opinion{model: model, version: version, loaded: load, err: err}
	}
	return opinions, nil
}

// identify hashes each opinion's sources, which is far cheaper than forming it.
func (s *Scorer) identify(p *panel.Panel, u features.Universe, opinions []opinion) {
	common := xxh3.HashStringSeed(s.Arithmetic, u.Digest)
	for i := range opinions {
		if o := &opinions[i]; o.err == nil {
			o.source, o.err = SourceOf(p, u.Date, xxh3.HashStringSeed(o.version.Hash, common), o.version.sets...)
		}
	}
}

// SourceOf mixes into a hash all the data that decides some sets' features on a day.
func SourceOf(p *panel.Panel, day market.Date, source uint64, sets ...features.Set) (uint64, error) {
	for _, set := range sets {
		reads, needs := set.Describe(), NeedsOfSet(set)
		if _, err := p.Days(day, max(1, reads.Required)); err != nil {
			return 0, err
		}
		for _, input := range reads.Inputs {
			source = mix(source, p.Digest(input, p.Calendar().UpTo(day, needs.daysOf(input))))
		}
	}
	return source, nil
}

func mix(hash, more uint64) uint64 {
	return xxh3.HashSeed(binary.LittleEndian.AppendUint64(nil, more), hash)
}

// form fills in identified opinions. Each feature set is computed once, and the models run side by side.
func (s *Scorer) form(p *panel.Panel, u features.Universe, opinions []opinion, expected market.Calendar) {
	computed := map[string]func() (features.Values, error){}
	var running sync.WaitGroup
	for i := range opinions {
		o := &opinions[i]
		if o.err != nil {
			continue
		}
		if known, found := s.recall(*o, u.Date); found {
			known.version = o.version
			*o = known
			continue
		}
		inputs := make([]func() (features.Values, error), len(o.version.sets))
		for j, set := range o.version.sets {
			name := set.Describe().Name
			if computed[name] == nil {
				ahead := s.aheadOf(set)
				computed[name] = sync.OnceValues(func() (features.Values, error) { return ahead.compute(p, u, s.Universe, expected) })
			}
			inputs[j] = computed[name]
		}
		running.Go(func() { o.err = o.predict(inputs, len(u.Symbols)) })
	}
	running.Wait()
	s.remember(u.Date, opinions)
}

func (o *opinion) predict(inputs []func() (features.Values, error), stocks int) error {
	named := map[string][]float32{}
	for i, compute := range inputs {
		values, err := compute()
		if err != nil {
			return err
		}
		named[o.version.Inputs[i].Name], o.degraded = values.Data, append(o.degraded, values.Degraded...)
	}
	prediction, err := o.version.Predict(named, stocks)
	if err != nil {
		return err
	}
	if o.scores, o.spread, err = aggregate.MergeSeeds(prediction.Scores); err == nil && prediction.Deviations != nil {
		o.deviation, err = aggregate.Mean(prediction.Deviations)
	}
	return err
}

func (s *Scorer) recall(o opinion, day market.Date) (opinion, bool) {
	known, found := s.remembered[opinionKey{o.model, day}]
	return known, found && known.source == o.source
}

func (s *Scorer) traceModels(opinions []opinion) {
	for _, o := range opinions {
		if o.version != nil {
			s.trace.models = xxh3.HashStringSeed(o.version.Hash, s.trace.models)
		}
	}
}

func (s *Scorer) remember(day market.Date, opinions []opinion) {
	if s.remembered == nil {
		s.remembered = map[opinionKey]opinion{}
	}
	maps.DeleteFunc(s.remembered, func(key opinionKey, _ opinion) bool { return key.day < day-rememberedDays })
	for _, o := range opinions {
		if o.err == nil {
			o.version = nil // it may be unloaded
			s.remembered[opinionKey{o.model, day}] = o
		}
	}
}
