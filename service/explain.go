package service

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/store"
)

// Explanation is one stock's score in a stored final, or why it has none.
type Explanation struct {
	Symbol   market.Symbol     `json:"symbol"`
	Signal   string            `json:"signal"`
	Date     market.Date       `json:"date"`
	RunID    string            `json:"run_id"`
	Degraded []run.Degradation `json:"degraded"`
	Unscored []string          `json:"unscored,omitempty"` // the reasons, if there is no Breakdown
	*run.Breakdown
}

// Explain reads a signal's latest final of a day, or of the last day that has one if day is 0. It scores nothing.
func Explain(workspace *store.Workspace, rules config.Universe, signal string, day market.Date, symbol market.Symbol) (Explanation, error) {
	snapshot, err := workspace.Snapshot()
	if err != nil {
		return Explanation{}, err
	}
	r, err := storedFinal(snapshot, signal, day)
	if err != nil {
		return Explanation{}, err
	}
	e := Explanation{Symbol: symbol, Signal: signal, Date: r.Date, RunID: r.ID, Degraded: r.Degraded}
	if breakdown, scored := r.Explain(symbol); scored {
		e.Breakdown = &breakdown
		return e, nil
	}
	history, err := openHistory(snapshot)
	if err != nil {
		return e, err
	}
	if err := history.Cover(r.Date, r.Date, Reach{Back: 1}); err != nil {
		return e, err
	}
	if e.Unscored = features.Exclusions(history.Panel, r.Date, rules, symbol); e.Unscored == nil {
		e.Unscored = []string{"it is in the universe now, so its data or the settings have changed since the run; score the day again"}
	}
	return e, nil
}

func storedFinal(snapshot *store.Snapshot, signal string, day market.Date) (*run.Run, error) {
	lastDays := map[string]market.Date{}
	for _, p := range snapshot.Publications {
		if p.Kind == run.Final {
			lastDays[p.Signal] = max(lastDays[p.Signal], p.Date)
		}
	}
	last, scored := lastDays[signal]
	switch {
	case len(lastDays) == 0:
		return nil, errors.New(`the workspace has no scores; make some with "dailyalpha score", or choose it with --dir`)
	case !scored:
		return nil, fmt.Errorf(`the workspace has scores of %s, and none of %q; choose with --signal, or run "dailyalpha score --signal %[2]s"`,
			strings.Join(slices.Sorted(maps.Keys(lastDays)), ", "), signal)
	case day == 0:
		day = last
	}
	latest := snapshot.Latest(store.Slot{Signal: signal, Date: day, Kind: run.Final})
	if latest == nil {
		return nil, fmt.Errorf(`%s has no final of %s, and its last is of %s; if that is a trading day, run "dailyalpha score --signal %[1]s --to %[2]s"`,
			signal, day, last)
	}
	return snapshot.Run(*latest)
}
