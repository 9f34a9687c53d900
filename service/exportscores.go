package service

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/store"
)

var scoreSchema = &dataset.Schema{Name: "scores", Fields: []dataset.Field{
	{Name: "date", Type: dataset.Date},
	{Name: "signal", Type: dataset.Text},
	{Name: "symbol", Type: dataset.Symbol},
	{Name: "score"},
	{Name: "rank", Type: dataset.Integer},
}}

// Finals returns, by date and then signal, the latest final of each. asPublished gives instead what a desk had when
// the market next opened: the last one published by then, or the first of a day that was scored only later.
func Finals(history *History, from, to market.Date, asPublished bool) []store.Publication {
	chosen := map[store.Slot]store.Publication{}
	for _, p := range history.snapshot.Publications {
		if p.Kind != run.Final || p.Date < from || p.Date > to {
			continue
		}
		if _, seen := chosen[p.Slot]; !seen || !asPublished || p.At.Before(history.Panel.Calendar().NextOpen(p.Date).Open()) {
			chosen[p.Slot] = p
		}
	}
	return slices.SortedFunc(maps.Values(chosen), func(a, b store.Publication) int {
		return cmp.Or(cmp.Compare(a.Date, b.Date), cmp.Compare(a.Signal, b.Signal))
	})
}

// Scores exports the finals of the given signals, or of all. A model's name gives its own scores within any signal.
func (e *Export) Scores(ctx context.Context, names []string, asPublished bool) error {
	history, err := LoadHistory(e.Workspace)
	if err != nil {
		return err
	}
	finals := Finals(history, e.From, e.To, asPublished)
	for len(finals) > 0 {
		n := 1
		for n < len(finals) && finals[n].Date == finals[0].Date {
			n++
		}
		if err := cmp.Or(ctx.Err(), e.scoresOfDay(history.snapshot, finals[:n], names)); err != nil {
			return err
		}
		finals = finals[n:]
	}
	return nil
}

func (e *Export) scoresOfDay(snapshot *store.Snapshot, finals []store.Publication, names []string) error {
	tables := map[string]*dataset.Table{}
	// Of several runs that hold a model's scores, the later publication wins.
	for _, p := range slices.SortedFunc(slices.Values(finals), func(a, b store.Publication) int { return a.At.Compare(b.At) }) {
		r, err := snapshot.Run(p)
		if err != nil {
			return err
		}
		for _, name := range names {
			isSignal := slices.ContainsFunc(finals, func(other store.Publication) bool { return other.Signal == name })
			if scores := r.ModelScores[name]; scores != nil && !isSignal {
				tables[name] = scoreTable(r, name, scores, crosssection.Places(scores))
			}
		}
		if len(names) == 0 || slices.Contains(names, r.Signal) {
			tables[r.Signal] = scoreTable(r, r.Signal, r.Scores, r.Ranks)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(tables)) {
		if err := e.Emit(tables[name]); err != nil {
			return err
		}
	}
	return nil
}

func scoreTable(r *run.Run, name string, scores []float64, ranks []int32) *dataset.Table {
	t, n := dataset.NewTable(scoreSchema), len(scores)
	t.Column("date").Ints = slices.Repeat([]int64{int64(r.Date)}, n)
	t.Column("signal").Texts = slices.Repeat([]string{name}, n)
	t.Column("symbol").Ints = dataset.Convert[int64](r.Symbols)
	t.Column("score").Numbers = scores
	t.Column("rank").Ints = dataset.Convert[int64](ranks)
	return t
}
