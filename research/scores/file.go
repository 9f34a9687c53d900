package scores

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dailyalpha/dailyalpha/ingest"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// fileSchema has the signal column that "dailyalpha export scores" writes, so that two signals are never mixed.
var fileSchema = &dataset.Schema{Name: "a file of scores", Keys: 2, Fields: []dataset.Field{
	{Name: "date", Type: dataset.Date},
	{Name: "symbol", Type: dataset.Symbol},
	{Name: "score", Nullable: true},
	{Name: "signal", Type: dataset.Text, Optional: true, Nullable: true},
}}

const scoreField = 2

type row struct {
	symbol market.Symbol
	score  float64
}

// fileRows gathers a file's rows by date, in the file's order.
type fileRows struct {
	Source
	from, to market.Date
	set      *Set
	byDate   map[market.Date][]row
	signals  map[string]bool

	read, refused int
	firstRefusal  string
}

func (l Loader) fromFile(ctx context.Context, set *Set, source Source) error {
	set.Name = filepath.Base(source.File)
	f := fileRows{Source: source, from: l.From, to: cmp.Or(l.To, market.MaxDate), set: set, byDate: map[market.Date][]row{}, signals: map[string]bool{}}
	reader := ingest.FileReader{Schema: fileSchema, Today: market.MaxDate}
	if slices.Contains([]string{"date", "symbol", "signal"}, source.Column) {
		return fmt.Errorf("--column %s: that name has another use; rename the column to score", source.Column)
	}
	if source.Column != "" {
		// Under its own name the column is required, so that a mistyped one never falls back on "score".
		renamed := *fileSchema
		renamed.Fields = slices.Clone(renamed.Fields)
		renamed.Fields[scoreField].Name, reader.Schema = source.Column, &renamed
	}
	reading, err := reader.ReadFile(source.File, func(chunk ingest.Chunk) error {
		f.add(chunk)
		return ctx.Err()
	})
	if err != nil {
		// The reader's advice is about the settings of datasets, which do not apply here.
		if problem, _, found := strings.Cut(err.Error(), "; rename one"); found {
			return errors.New(problem + "; rename one, or name the score's with --column")
		}
		return err
	}
	if err := cmp.Or(f.checkRefusals(), f.checkSignals(l)); err != nil {
		return err
	}
	for _, note := range reading.Notes {
		set.note("%s: %s", set.Name, note.What)
	}
	for i, date := range slices.Sorted(maps.Keys(f.byDate)) {
		if i%max(1, l.Every) == 0 {
			f.addDay(date)
		} else {
			set.LeftOut.Add("not_sampled", "the date is between those that --every keeps", len(f.byDate[date]))
		}
	}
	return nil
}

func (f *fileRows) add(chunk ingest.Chunk) {
	for _, refusal := range chunk.Refusals {
		detail := fmt.Sprintf("%s:%d: %s", f.set.Name, refusal.Row, refusal.Detail)
		f.set.LeftOut.Add(string(refusal.Reason), detail, 1)
		f.firstRefusal = cmp.Or(f.firstRefusal, detail)
	}
	t := chunk.Table
	f.read, f.refused = f.read+t.Len()+len(chunk.Refusals), f.refused+len(chunk.Refusals)
	symbols, scores, signals := t.Ints("symbol"), t.Columns[scoreField].Numbers, t.Texts("signal")
	outside, others := 0, 0
	var held market.Date // the date of rows, which saves two lookups for each row
	var rows []row
	keep := func() {
		if len(rows) > 0 {
			f.byDate[held], rows = append(f.byDate[held], rows...), rows[:0]
		}
	}
	defer keep()
	for i, day := range t.Ints("date") {
		if i == 0 || signals[i] != signals[i-1] {
			f.signals[signals[i]] = true
		}
		switch date := market.Date(day); {
		case f.Signal != "" && signals[i] != f.Signal:
			others++
		case date < f.from || date > f.to:
			outside++
		default:
			if date != held {
				keep()
			}
			held, rows = date, append(rows, row{market.Symbol(symbols[i]), scores[i]})
		}
	}
	f.set.LeftOut.Add("other_signal", "the row is of another signal", others)
	f.set.LeftOut.Add("outside_dates", "the date is before --from or after --to", outside)
}

// checkRefusals stops at a spelling that costs many rows, such as that of every negative score: the rest would be a biased sample.
func (f *fileRows) checkRefusals() error {
	const few, oneIn = 10, 20
	switch {
	case f.refused >= few && f.refused*oneIn > f.read:
		return fmt.Errorf("%d of the %d rows cannot be read, too many to leave out; mend or remove them. The first is %s", f.refused, f.read, f.firstRefusal)
	case f.refused > 0:
		f.set.note("left out %d rows that cannot be read; the first: %s", f.refused, f.firstRefusal)
	}
	return nil
}

func (f *fileRows) checkSignals(l Loader) error {
	names := slices.Sorted(maps.Keys(f.signals))
	switch {
	case f.Signal != "" && !f.signals[f.Signal]:
		return fmt.Errorf("%s has no rows whose signal column is %q; it has %.300q", f.File, f.Signal, names[:min(len(names), 10)])
	case f.Signal == "" && len(names) > 1:
		return fmt.Errorf("%s has %d signals, among them %.300q; choose one with --signal", f.File, len(names), names[:min(len(names), 10)])
	case len(names) > 0 && cmp.Or(f.Signal, names[0]) != "":
		signal := cmp.Or(f.Signal, names[0])
		f.set.Name, f.set.Label = signal+" in "+f.set.Name, cmp.Or(l.Settings.Signals[signal].Label, f.set.Label)
	}
	return nil
}

// addDay keeps the last of a symbol's rows, as an import does.
func (f *fileRows) addDay(date market.Date) {
	rows := f.byDate[date]
	delete(f.byDate, date) // so that the file is not held twice
	if bySymbol := func(a, b row) int { return cmp.Compare(a.symbol, b.symbol) }; !slices.IsSortedFunc(rows, bySymbol) {
		slices.SortStableFunc(rows, bySymbol)
	}
	symbols, scores := make([]market.Symbol, 0, len(rows)), make([]float64, 0, len(rows))
	for i, r := range rows {
		if i+1 < len(rows) && rows[i+1].symbol == r.symbol {
			f.set.LeftOut.Add("repeated", fmt.Sprintf("a later row has the same date and symbol, first %s on %s", r.symbol, date), 1)
		} else {
			symbols, scores = append(symbols, r.symbol), append(scores, r.score)
		}
	}
	f.set.add(date, symbols, scores)
}
