package scores

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/dailyalpha/dailyalpha/internal/parallel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/store"
)

// fromSignal takes each day's latest stored final, and scores the other days in memory.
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
	runs := make([]*run.Run, len(days))
	if err := parallel.Try(len(days), func(d int) (err error) {
		if p, stored := finals[days[d]]; stored && ctx.Err() == nil {
			runs[d], err = history.Run(p)
		}
		return cmp.Or(err, ctx.Err())
	}); err != nil {
		return err
	}
	var lacking market.Calendar
	for d, r := range runs {
		if r == nil || r.Signal != name && r.ModelScores[name] == nil {
			lacking, runs[d] = append(lacking, days[d]), nil
		}
	}
	runs = slices.DeleteFunc(runs, func(r *run.Run) bool { return r == nil })
	if len(lacking) > 0 {
		fresh, err := l.score(ctx, set, lacking)
		if err != nil {
			return err
		}
		runs = append(runs, fresh...)
		slices.SortFunc(runs, func(a, b *run.Run) int { return cmp.Compare(a.Date, b.Date) })
	}
	set.addRuns(runs)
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

func (l Loader) score(ctx context.Context, set *Set, days market.Calendar) (runs []*run.Run, err error) {
	setup, err := l.Start()
	if err != nil {
		return nil, err
	}
	var failures []error
	err = setup.ScoreUnpublished(ctx, set.Name, days, func(r *run.Run, why error) {
		if why == nil {
			runs = append(runs, r)
		} else {
			failures = append(failures, why)
		}
		l.report(len(runs)+len(failures), len(days))
	})
	if len(failures) > 0 {
		set.note("left out %d days that cannot be scored; the first: %v", len(failures), failures[0])
	}
	if len(runs) > 0 {
		set.note(`%d days had no stored final, and were scored in memory and not published; "dailyalpha score" stores them`, len(runs))
	}
	return runs, err
}

func (s *Set) addRuns(runs []*run.Run) {
	degraded, definitions, starters := map[run.Reason][]market.Date{}, map[string]bool{}, 0
	for _, r := range runs {
		day := Day{Date: r.Date, Symbols: r.Symbols, Scores: r.ModelScores[s.Name]}
		if r.Signal == s.Name {
			day.Scores, definitions[r.Definition] = r.Scores, true
			for _, m := range r.Models {
				if m.Name != s.Name {
					day.Models = append(day.Models, Model{m.Name, m.Weight, r.ModelScores[m.Name]})
				}
			}
		}
		s.Days = append(s.Days, day)
		for _, d := range r.Degraded {
			degraded[d.Reason] = append(degraded[d.Reason], r.Date)
		}
		if slices.ContainsFunc(r.Models, func(m run.Model) bool { return m.Starter && (r.Signal == s.Name || m.Name == s.Name) }) {
			starters++
		}
	}
	if len(definitions) > 1 {
		s.note(`the runs come from %d different settings of %s; "dailyalpha score" brings the stored ones up to date`, len(definitions), s.Name)
	}
	if starters > 0 {
		s.note("%d days were scored with starter models", starters)
	}
	for _, reason := range slices.Sorted(maps.Keys(degraded)) {
		days := slices.Compact(degraded[reason])
		s.note("%d days' runs are degraded, %s; the first is %s", len(days), reason, days[0])
	}
}
