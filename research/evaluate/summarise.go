package evaluate

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features/benchmark"
	"github.com/dailyalpha/dailyalpha/features/styles"
	"github.com/dailyalpha/dailyalpha/research/scores"
)

func (e *evaluation) result(set *scores.Set) *Result {
	r := &Result{
		Part: e.track(func(d *day) *measure { return d.whole }).part(set.Name), Label: e.label.Name,
		From: e.days[0].date, To: e.days[len(e.days)-1].date, Rows: e.rows, Notes: slices.Clone(set.Notes),
	}
	for _, caveat := range e.caveats.Caveats() {
		if !slices.Contains(r.Notes, caveat) {
			r.Notes = append(r.Notes, caveat)
		}
	}
	if tied := e.count(func(d *day) bool { return slices.Contains(d.whole.sizes, 0) }); tied > 0 {
		r.note("on %d days equal scores left some groups empty; the top group is the first that has stocks", tied)
	}
	if math.IsNaN(r.T) {
		r.note("the days are too few, or their labels overlap too much, for a t-value")
	}
	if !e.Brief {
		e.addUniverses(r)
		e.addNeutralised(r)
		e.addDecay(r)
		e.addModels(r)
	}
	if e.Styles {
		e.addStyles(r)
	}
	return r
}

func (r *Result) note(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

func (e *evaluation) count(holds func(*day) bool) int {
	return len(slices.DeleteFunc(mapped(e.days, holds), func(held bool) bool { return !held }))
}

func (e *evaluation) addUniverses(r *Result) {
	var unknown []string
	for i, index := range benchmark.All {
		t, name := e.track(func(d *day) *measure { return d.indices[i].measure }), index.Title
		lost := slices.IndexFunc(e.days, func(d *day) bool { return d.indices[i].measure == nil })
		switch {
		case e.count(func(d *day) bool { return d.indices[i].absent == nil }) == 0:
			unknown = append(unknown, name)
		case lost >= 0 && e.days[lost].indices[i].absent != nil:
			r.note("%s lacks %d days; the first: %v", name, len(e.days)-len(t.dates), e.days[lost].indices[i].absent)
		case lost >= 0:
			r.note("%s lacks %d days; the first: on %s too few of its members have scores that differ", name, len(e.days)-len(t.dates), e.days[lost].date)
		}
		if len(t.dates) == 0 {
			continue
		}
		if e.count(func(d *day) bool { return d.indices[i].standIn }) > 0 {
			name += " stand-in"
			r.note("%s", benchmark.StandInNote)
		}
		r.Universes = append(r.Universes, t.part(name))
	}
	if unknown != nil {
		r.note("left out for want of sound, recent members in index_weights: %s", strings.Join(unknown, ", "))
	}
}

func (e *evaluation) addNeutralised(r *Result) {
	for i, name := range neutralisations {
		t := e.track(func(d *day) *measure { return d.neutral[i] })
		if flat := e.count(func(d *day) bool { return d.neutral[i] == nil && (i == 0 || d.styled) }); flat > 0 {
			r.note("on %d days %s explain the scores wholly", flat, name)
		}
		if len(t.dates) > 0 {
			r.Neutralised = append(r.Neutralised, t.part(name))
		}
	}
	// A few stocks without an industry are usual, and change nothing.
	const usual = 0.01
	if lacking := crosssection.Mean(mapped(e.days, func(d *day) float64 { return float64(d.lacking) })); lacking > usual*r.Stocks {
		r.note("about %.0f stocks a day lack an industry or a share count, so neutralising and the regression test cannot control for those", lacking)
	}
}

func (e *evaluation) addDecay(r *Result) {
	for i, horizon := range horizons {
		ic := icOf(mapped(e.days, func(d *day) float64 { return d.decay[i].ic }), mapped(e.days, func(d *day) holding { return d.decay[i].held }))
		if ic.Days > 0 {
			r.Decay = append(r.Decay, Horizon{horizon, ic})
		}
	}
}

func (e *evaluation) addStyles(r *Result) {
	var absent []string
	for _, name := range styles.Names {
		of := func(value func(styleDay) float64) []float64 {
			return mapped(e.days, func(d *day) float64 { return lookUp(d.styles, name, value) })
		}
		daily := of(func(s styleDay) float64 { return s.correlation })
		if !crosssection.HasValue(daily) {
			absent = append(absent, name)
			continue
		}
		r.Styles = append(r.Styles, Style{name, crosssection.Mean(daily), crosssection.Mean(of(func(s styleDay) float64 { return s.topExposure })), daily})
	}
	if absent != nil {
		r.note("styles left out for want of inputs: %s", strings.Join(absent, ", "))
	}
}

func (e *evaluation) addModels(r *Result) {
	voters := map[string]modelDay{}
	for _, d := range e.days {
		maps.Copy(voters, d.models)
	}
	for _, name := range slices.Sorted(maps.Keys(voters)) {
		t := e.track(func(d *day) *measure { return d.models[name].measure })
		if len(t.dates) == 0 {
			r.note("the model %s gives every stock the same score", name)
			continue
		}
		m := Model{Part: t.part(name), Correlations: map[string]float64{}, daily: map[string][]float64{}}
		m.weights = mapped(e.days, func(d *day) float64 { return d.models[name].weight })
		m.Weight = crosssection.Mean(m.weights)
		for other := range voters {
			m.daily[other] = mapped(e.days, func(d *day) float64 {
				return lookUp(d.models[name].correlations, other, func(both float64) float64 { return both })
			})
			m.Correlations[other] = crosssection.Mean(m.daily[other])
		}
		r.Models = append(r.Models, m)
	}
}

// lookUp returns a number of a map's entry, or NaN if there is no such entry.
func lookUp[T any](entries map[string]T, name string, value func(T) float64) float64 {
	if entry, found := entries[name]; found {
		return value(entry)
	}
	return math.NaN()
}
