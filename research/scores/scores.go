// Package scores gets the scores that research works on: from a signal, a model, a formula or a user's file.
package scores

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features/label"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/store"
)

// Source says where scores come from. The zero Source is the default signal.
type Source struct {
	Signal  string // a signal or a model; with a File, the value of its signal column to keep
	Formula string
	File    string // CSV or Parquet, with date, symbol and score
	Column  string // the file's name for score
}

// Day is one cross-section, known at the day's close. The symbols ascend, the scores are finite, and higher is better.
type Day struct {
	Date    market.Date
	Symbols []market.Symbol
	Scores  []float64
	Models  []Model // a signal's voters
}

// Model is a voter's weight, and its score for each of the day's symbols.
type Model struct {
	Name   string
	Weight float64
	Scores []float64
}

// Set is a source's scores over some days.
type Set struct {
	Name  string
	Label string // the name of the label that the scores are meant to predict
	Days  []Day  // in order of date; at least one, and none is empty
	// LeftOut counts the source's rows that are not in Days.
	LeftOut Tally
	Notes   []string // what a user should know, a line each
}

// Loader reads scores. It changes nothing in the workspace.
type Loader struct {
	Workspace *store.Workspace
	Settings  config.Settings
	// Start is called only if a day must be scored, so that the other sources need no ONNX Runtime.
	Start func() (service.Setup, error)
	// Without From a file is read from its start, and the rest go back a year or to the first stored final if that is earlier.
	From, To market.Date
	Every    int                   // above 1, keep only every so many-th day
	Progress func(done, total int) // may be nil
}

// Load returns a source's scores.
func (l Loader) Load(ctx context.Context, source Source) (*Set, error) {
	set := &Set{Label: label.Return10.Name}
	var err error
	switch {
	case source.Formula != "" && (source.Signal != "" || source.File != ""):
		err = errors.New("a formula cannot be combined with a signal or a file of scores; give one of them")
	case source.Column != "" && source.File == "":
		err = errors.New("--column names a column of a file; give the file with --scores")
	case source.File != "":
		err = l.fromFile(ctx, set, source)
	case source.Formula != "":
		err = l.fromFormula(ctx, set, source.Formula)
	default:
		err = l.fromSignal(ctx, set, cmp.Or(source.Signal, config.DefaultSignal))
	}
	switch {
	case err != nil:
		return nil, err
	case len(set.Days) > 0:
		return set, nil
	case len(set.LeftOut) > 0:
		return nil, fmt.Errorf("%s has no scores left: %s", set.Name, set.LeftOut)
	case len(set.Notes) > 0:
		return nil, fmt.Errorf("%s has no scores: %s", set.Name, set.Notes[0])
	}
	return nil, fmt.Errorf("%s has no scores", set.Name)
}

// days returns the sampled trading days of the range. Without From it starts a year back, or on earliest.
func (l Loader) days(ctx context.Context, history *service.History, earliest market.Date) (market.Calendar, error) {
	const year = 365
	first, last, err := history.Span()
	if err != nil {
		return nil, err
	}
	to := min(cmp.Or(l.To, last), last)
	from := cmp.Or(l.From, min(earliest, to-year))
	all, err := history.TradingDays(ctx, from, to)
	if err == nil && len(all) == 0 {
		err = fmt.Errorf("there are no daily bars from %s to %s: the workspace has %s to %s", from, cmp.Or(l.To, max(from, last)), first, last)
	}
	var days market.Calendar
	for i := 0; i < len(all); i += max(1, l.Every) {
		days = append(days, all[i])
	}
	return days, err
}

func (l Loader) report(done, total int) {
	if l.Progress != nil {
		l.Progress(done, total)
	}
}

// add appends a day, less the rows without a finite score.
func (s *Set) add(date market.Date, symbols []market.Symbol, scores []float64) {
	day := Day{Date: date, Symbols: make([]market.Symbol, 0, len(symbols)), Scores: make([]float64, 0, len(symbols))}
	for i, score := range scores {
		if !math.IsNaN(score) && !math.IsInf(score, 0) {
			day.Symbols, day.Scores = append(day.Symbols, symbols[i]), append(day.Scores, score)
		}
	}
	s.LeftOut.Add("no_score", "the score is empty or not a finite number", len(symbols)-len(day.Symbols))
	if len(day.Symbols) > 0 {
		s.Days = append(s.Days, day)
	}
}

func (s *Set) note(format string, args ...any) {
	s.Notes = append(s.Notes, fmt.Sprintf(format, args...))
}
