package scores

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/dailyalpha/dailyalpha/internal/parallel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/store"
)

// finalsReader turns finals into the days of a signal or a model, and remembers what a user should know of them.
type finalsReader struct {
	name       string
	history    *service.History
	finals     []store.Publication // the signal's own, which stay on disk
	firstNotes []string

	mutex sync.Mutex
	taken map[market.Date]origin
}

// origin is how a day's scores were made.
type origin struct {
	definition string // of the signal, and "" for a model
	starter    bool
	degraded   []run.Degradation
}

func (f *finalsReader) read(ctx context.Context, from, to market.Date) ([]Day, error) {
	return f.readAll(ctx, slices.DeleteFunc(slices.Clone(f.finals), func(p store.Publication) bool { return p.Date < from || p.Date > to }))
}

// readAll passes over the finals in which the model did not vote.
func (f *finalsReader) readAll(ctx context.Context, finals []store.Publication) ([]Day, error) {
	days := make([]Day, len(finals))
	err := parallel.Try(len(finals), func(d int) error {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		r, err := f.history.Run(finals[d])
		if err == nil && (r.Signal == f.name || r.ModelScores[f.name] != nil) {
			days[d] = f.take(r)
		}
		return err
	})
	return slices.DeleteFunc(days, func(day Day) bool { return day.Date == 0 }), err
}

// take may be called from any goroutine.
func (f *finalsReader) take(r *run.Run) Day {
	day, from := Day{Date: r.Date, Symbols: r.Symbols, Scores: r.ModelScores[f.name]}, origin{degraded: r.Degraded}
	if r.Signal == f.name {
		day.Scores, from.definition = r.Scores, r.Definition
		for _, m := range r.Models {
			if m.Name != f.name {
				day.Models = append(day.Models, Model{m.Name, m.Weight, r.ModelScores[m.Name]})
			}
		}
	}
	from.starter = slices.ContainsFunc(r.Models, func(m run.Model) bool { return m.Starter && (r.Signal == f.name || m.Name == f.name) })
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.taken[r.Date] = from
	return day
}

// notes tell of all the days taken so far.
func (f *finalsReader) notes() []string {
	degraded, definitions, starters := map[run.Reason][]market.Date{}, map[string]bool{}, 0
	for _, date := range slices.Sorted(maps.Keys(f.taken)) {
		from := f.taken[date]
		for _, d := range from.degraded {
			degraded[d.Reason] = append(degraded[d.Reason], date)
		}
		if from.definition != "" {
			definitions[from.definition] = true
		}
		if from.starter {
			starters++
		}
	}
	notes := slices.Clone(f.firstNotes)
	if len(definitions) > 1 {
		notes = append(notes, fmt.Sprintf(`the runs come from %d different settings of %s; "dailyalpha score" brings the stored ones up to date`, len(definitions), f.name))
	}
	if starters > 0 {
		notes = append(notes, fmt.Sprintf("%d days were scored with starter models", starters))
	}
	for _, reason := range slices.Sorted(maps.Keys(degraded)) {
		days := slices.Compact(degraded[reason])
		notes = append(notes, fmt.Sprintf("%d days' runs are degraded, %s; the first is %s", len(days), reason, days[0]))
	}
	return notes
}
