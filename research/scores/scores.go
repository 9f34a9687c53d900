// Package scores gets the scores that research works on: from a signal, a model, a formula or a user's file.
package scores

import (
	"cmp"
	"context"
	"errors"
	"fmt"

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

// Load returns a source's scores, with all of them in Days.
func (l Loader) Load(ctx context.Context, source Source) (*Set, error) {
	set, err := l.Open(ctx, source)
	if err != nil {
		return nil, err
	}
	if set.Days, err = set.Read(ctx, 0, market.MaxDate); err != nil {
		return nil, err
	}
	set.stored = nil
	return set, nil
}

// Open is Load, but leaves a signal's stored finals on disk until they are read, so that memory does not grow with the years.
func (l Loader) Open(ctx context.Context, source Source) (*Set, error) {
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
	case len(set.Dates()) > 0:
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
