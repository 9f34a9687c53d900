package engine

import (
	"math"
	"slices"

	"github.com/dailyalpha/dailyalpha/aggregate"
	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/label"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/internal/parallel"
	"github.com/dailyalpha/dailyalpha/market"
)

// icDay is an earlier day whose ICs a vote reads. Models are numbered as in opinions.
type icDay struct {
	features.Universe
	by       label.Label
	outcome  uint64 // a hash of what decides its labels
	opinions []opinion
	ics      []float64 // NaN where there is none
	// unmeasured are the models whose ICs the cache lacks, and unscored those of them whose scores it lacks too.
	unmeasured, unscored []int
}

// standings returns each model's standing over the latest ICs known at the close of a day.
// whole is false if a model that was valid on one of those days could not be measured.
func (s *Scorer) standings(p *panel.Panel, signal Signal, models []string, known market.Date) (_ []aggregate.Standing, whole bool, err error) {
	days, err := s.refill(p, signal, models, known, 0)
	if err != nil {
		return nil, false, err
	}
	history, whole := make([][]float64, len(models)), true
	for _, day := range days {
		s.trace.data = mix(s.trace.data, day.Digest)
		s.traceModels(day.opinions)
		for m, ic := range day.ics {
			history[m], whole = append(history[m], ic), whole && (day.opinions[m].version == nil || !math.IsNaN(ic))
		}
	}
	standings := make([]aggregate.Standing, len(models))
	for m := range models {
		standings[m] = aggregate.StandingOf(history[m])
	}
	return standings, whole, nil
}

// Prepare does ahead of time what the runs of some consecutive days will need from earlier days, so that they need only
// score their own. It changes no result, and what fails here fails again, with its error, in the run.
func (s *Scorer) Prepare(p *panel.Panel, signal Signal, days ...market.Date) {
	if signal.weighsByIC() && len(days) > 0 {
		_, _ = s.refill(p, signal, signal.Models, days[0]-1, min(len(days), signal.label.Lag()))
	}
}

// refill returns the latest days whose ICs are known at a close, and measures those that the cache lacks.
// It also scores so many of the next days, whose labels are still to come.
func (s *Scorer) refill(p *panel.Panel, signal Signal, models []string, known market.Date, next int) ([]icDay, error) {
	dates := p.Calendar().UpTo(known, signal.ICWindow+signal.label.Lag())
	labelled := max(0, len(dates)-signal.label.Lag())
	dates = dates[:min(len(dates), labelled+next)]
	days, expected := make([]icDay, len(dates)), map[string]market.Calendar{}
	for d, u := range s.universesOn(p, dates) {
		days[d] = icDay{Universe: u.Universe, by: signal.label, outcome: signal.label.Digest(p, u.Date)}
		if err := s.lookUp(p, &days[d], models); err != nil {
			return nil, err
		}
		for _, m := range days[d].unscored {
			expected[models[m]] = append(expected[models[m]], dates[d])
		}
	}
	toScore := func(model string) market.Calendar { return expected[model] }
	for d := range days {
		if day := &days[d]; d < labelled {
			s.measure(p, day, toScore)
		} else if len(day.unscored) > 0 {
			s.keepScores(day.by, s.score(p, day, toScore))
		}
	}
	return days[:labelled], nil
}

// lookUp takes what the cache has of a day, for the versions that were valid then. It loads them only if they must score.
func (s *Scorer) lookUp(p *panel.Panel, day *icDay, models []string) (err error) {
	for _, load := range []bool{false, true} {
		if day.opinions, err = s.choose(models, day.Date, load); err != nil {
			return err
		}
		day.ics, day.unmeasured, day.unscored = slices.Repeat([]float64{math.NaN()}, len(models)), nil, nil
		if len(day.Symbols) == 0 {
			return nil
		}
		s.identify(p, day.Universe, day.opinions)
		for m, o := range day.opinions {
			if o.err != nil {
				continue
			}
			if ic, found := s.ICs.Get(o.icKey(day.by), mix(o.source, day.outcome)); found {
				day.ics[m] = ic
				continue
			}
			day.unmeasured = append(day.unmeasured, m)
			if day.opinions[m].scores = s.ICs.Scores(o.icKey(day.by), o.source); day.opinions[m].scores == nil {
				day.unscored = append(day.unscored, m)
			}
		}
		if len(day.unscored) == 0 {
			break
		}
	}
	return nil
}

// measure fills in those of a day's missing ICs that can be had.
func (s *Scorer) measure(p *panel.Panel, day *icDay, expected func(model string) market.Calendar) {
	if len(day.unmeasured) == 0 {
		return
	}
	labels, err := day.by.Compute(p, day.Universe)
	if err != nil {
		return
	}
	opinions := slices.Clone(day.opinions) // so that the scores do not outlive this day's turn
	for i, o := range s.score(p, day, expected) {
		opinions[day.unscored[i]] = o
	}
	measurable := slices.DeleteFunc(day.unmeasured, func(m int) bool { return !opinions[m].counts() })
	parallel.Do(len(measurable), func(i int) {
		day.ics[measurable[i]] = crosssection.Spearman(opinions[measurable[i]].scores, labels)
	})
	for _, m := range measurable {
		s.ICs.Put(opinions[m].icKey(day.by), mix(opinions[m].source, day.outcome), day.ics[m])
	}
}

// score returns the opinions of a day's unscored models.
func (s *Scorer) score(p *panel.Panel, day *icDay, expected func(model string) market.Calendar) []opinion {
	opinions := features.Pick(day.opinions, day.unscored)
	s.form(p, day.Universe, opinions, expected)
	return opinions
}

// keepScores saves scoring a day again when its label becomes known.
func (s *Scorer) keepScores(by label.Label, opinions []opinion) {
	for _, o := range opinions {
		if o.counts() {
			s.ICs.PutScores(o.icKey(by), o.source, o.scores)
		}
	}
}

func (o opinion) icKey(by label.Label) aggregate.ICKey {
	return aggregate.ICKey{Model: o.model, Label: by.Name, Date: o.day}
}
