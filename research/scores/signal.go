package scores

import (
	"cmp"
	"context"
	"slices"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/store"
)

// fromSignal takes each day's latest stored final, and scores the other days in memory.
// A model's scores are read at once, as only a final's file shows whether the model voted in it.
func (l Loader) fromSignal(ctx context.Context, set *Set, name string) error {
	set.Name, set.Label = name, cmp.Or(l.Settings.Signals[name].Label, l.Settings.Train.Models[name].Label, set.Label)
	history, err := service.LoadHistory(l.Workspace)
	if err != nil {
		return err
	}
	finals, earliest := l.finalsOf(history, name)
	days, err := l.days(ctx, history, earliest)
	if err != nil {
		return err
	}
	stored := &finalsReader{name: name, history: history, taken: map[market.Date]origin{}}
	var others []store.Publication
	for _, day := range days {
		if p, found := finals[day]; found && p.Signal == name {
			stored.finals = append(stored.finals, p)
		} else if found {
			others = append(others, p)
		}
	}
	if set.Days, err = stored.readAll(ctx, others); err != nil {
		return err
	}
	set.stored = stored
	if lacking := slices.DeleteFunc(days, set.Dates().Has); len(lacking) > 0 {
		if err := l.score(ctx, set, lacking); err != nil {
			return err
		}
	}
	stored.firstNotes = set.Notes
	return nil
}

// finalsOf returns for each day the name's own final, or for a model the latest of a signal in which it votes.
func (l Loader) finalsOf(history *service.History, name string) (finals map[market.Date]store.Publication, earliest market.Date) {
	finals, earliest = map[market.Date]store.Publication{}, market.MaxDate
	for _, p := range service.Finals(history, 0, market.MaxDate, false) {
		other, seen := finals[p.Date]
		holdsModel := slices.Contains(l.Settings.Signals[p.Signal].Models, name)
		if p.Signal == name || holdsModel && (!seen || other.Signal != name && p.At.After(other.At)) {
			finals[p.Date], earliest = p, min(earliest, p.Date)
		}
	}
	return finals, earliest
}

func (l Loader) score(ctx context.Context, set *Set, days market.Calendar) error {
	setup, err := l.Start()
	if err != nil {
		return err
	}
	var scored int
	var failures []error
	err = setup.ScoreUnpublished(ctx, set.Name, days, func(r *run.Run, why error) {
		if why == nil {
			set.Days, scored = append(set.Days, set.stored.take(r)), scored+1
		} else {
			failures = append(failures, why)
		}
		l.report(scored+len(failures), len(days))
	})
	slices.SortFunc(set.Days, byDate)
	if len(failures) > 0 {
		set.note("left out %d days that cannot be scored; the first: %v", len(failures), failures[0])
	}
	if scored > 0 {
		set.note(`%d days had no stored final, and were scored in memory and not published; "dailyalpha score" stores them`, scored)
	}
	return err
}
