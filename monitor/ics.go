package monitor

import (
	"errors"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/label"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/store"
)

const (
	// settleAfter keeps measuring away from the close, when the engine is scoring the other signals.
	settleAfter = 3 * time.Second
	retryAfter  = time.Minute
)

// finalICs are the ICs of a signal's stored finals, for a vote that measures none. Once kept, they do not change.
type finalICs struct {
	basis
	byRun  map[string]map[string]float64 // by the run's path and the model
	series map[string]panel.Series       // by model
	at     time.Time
	err    error
}

// basis changes whenever there may be something new to measure.
type basis struct {
	stored  time.Time // when the last of the finals was
	imports int
}

// icsOf returns the ICs of each of a signal's models that are at hand, and never waits for more. The caller holds mu.
func (m *Monitor) icsOf(signal string, snapshot *store.Snapshot, state service.State) (_ map[string]panel.Series, err error) {
	vote, all := m.settings.Signals[signal], map[string]panel.Series{}
	var stored *finalICs
	for _, model := range vote.Models {
		ics, byEngine := state.ICs[service.Measure{Model: model, Label: vote.Label}]
		if !byEngine && vote.Vote == config.EqualVote && !state.CaughtUp.IsZero() {
			if stored == nil {
				stored = m.storedICs(signal, snapshot)
			}
			ics, err = stored.series[model], stored.err
		}
		all[model] = ics
	}
	return all, err
}

// storedICs returns the last measurement, and starts another if it is out of date. The caller holds mu.
func (m *Monitor) storedICs(signal string, snapshot *store.Snapshot) *finalICs {
	if m.finalICs[signal] == nil {
		m.finalICs[signal] = &finalICs{}
	}
	last, finals, now := m.finalICs[signal], finalsOf(snapshot, signal), basis{imports: snapshot.Imports}
	for _, p := range finals {
		if p.At.After(now.stored) {
			now.stored = p.At
		}
	}
	outdated := !now.stored.Equal(last.stored) || now.imports != last.imports || last.err != nil && time.Since(last.at) > retryAfter
	if !outdated || m.measuring || len(finals) == 0 || time.Since(now.stored) < settleAfter {
		return last
	}
	next := &finalICs{basis: now, byRun: map[string]map[string]float64{}, series: map[string]panel.Series{}}
	known, vote := last.byRun, m.settings.Signals[signal]
	if now.imports != last.imports { // the bars may have been corrected
		known = nil
	}
	m.measuring = true
	go func() {
		next.err = m.measureFinals(next, snapshot, finals, vote, known)
		m.mu.Lock()
		defer m.mu.Unlock()
		m.finalICs[signal], m.measuring, next.at = next, false, time.Now()
	}()
	return last
}

// measureFinals fills in the finals that are shown and whose labels are known, reading only those not measured before.
// It runs without mu.
func (m *Monitor) measureFinals(f *finalICs, snapshot *store.Snapshot, finals map[market.Date]store.Publication, vote config.Signal, known map[string]map[string]float64) error {
	by, err := label.Named(vote.Label)
	if err != nil {
		return err
	}
	days := market.Calendar(slices.Sorted(maps.Keys(finals)))
	latest := days[len(days)-1]
	// There are about three days to every two that trade.
	days = days.Between(latest-market.Date(vote.ICWindow+service.EarlierICs+by.Lag())*3/2, latest-market.Date(by.Horizon))
	var history *service.History
	var failure error
	for _, day := range days {
		p := finals[day]
		ics := known[p.Path]
		if ics == nil {
			if history == nil {
				if history, err = service.LoadHistory(m.workspace); err != nil {
					return err
				}
			}
			if ics, err = icsOfFinal(history, snapshot, p, by, m.settings.Universe, latest); err != nil && !errors.Is(err, panel.ErrHistory) {
				failure = err // the other days may be whole
			}
		}
		f.byRun[p.Path] = ics
		for model, ic := range ics {
			f.series[model] = panel.Series{Dates: append(f.series[model].Dates, day), Values: append(f.series[model].Values, ic)}
		}
	}
	return failure
}

// icsOfFinal returns nil if the label was not known at the close of the latest day.
func icsOfFinal(history *service.History, snapshot *store.Snapshot, p store.Publication, by label.Label, universe config.Universe, latest market.Date) (map[string]float64, error) {
	if err := history.Cover(p.Date, p.Date, service.Reach{Back: 1, Ahead: by.Lag()}); err != nil {
		return nil, err
	}
	if known, ok := by.KnownOn(history.Panel.Calendar(), p.Date); !ok || known > latest {
		return nil, nil
	}
	r, err := snapshot.Run(p)
	if err != nil {
		return nil, err
	}
	u, err := features.UniverseOn(history.Panel, r.Date, universe)
	if err != nil {
		return nil, err
	}
	all, err := by.Compute(history.Panel, u)
	if err != nil {
		return nil, err
	}
	// Data that came after the run can have changed the universe.
	labels := slices.Repeat([]float64{math.NaN()}, len(r.Symbols))
	for s, symbol := range r.Symbols {
		if at, found := slices.BinarySearch(u.Symbols, symbol); found {
			labels[s] = all[at]
		}
	}
	ics := map[string]float64{}
	for model, scores := range r.ModelScores {
		if ic := crosssection.Spearman(scores, labels); !math.IsNaN(ic) {
			ics[model] = ic
		}
	}
	return ics, nil
}

// finalsOf returns a signal's finals by date, the last revision of each.
func finalsOf(snapshot *store.Snapshot, signal string) map[market.Date]store.Publication {
	latest := map[market.Date]store.Publication{}
	for _, p := range snapshot.Publications {
		if p.Signal == signal && p.Kind == run.Final {
			latest[p.Date] = p
		}
	}
	return latest
}
