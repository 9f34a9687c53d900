package scores

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/dailyalpha/dailyalpha/market"
)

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
	// Days are in order of date, and none is empty. After Open, only Dates and Read tell of the stored finals.
	Days []Day
	// LeftOut counts the source's rows that are not in Days.
	LeftOut Tally
	Notes   []string // what a user should know, a line each. Read adds to them

	stored *finalsReader
}

// Dates returns the days that have scores, of which a set from a Loader has at least one.
func (s *Set) Dates() (dates market.Calendar) {
	for _, day := range s.Days {
		dates = append(dates, day.Date)
	}
	if s.stored != nil {
		for _, p := range s.stored.finals {
			dates = append(dates, p.Date)
		}
	}
	slices.Sort(dates)
	return dates
}

// Read returns the days from one date to another. It keeps none of the stored finals that it reads.
func (s *Set) Read(ctx context.Context, from, to market.Date) ([]Day, error) {
	var days []Day
	if s.stored != nil {
		var err error
		if days, err = s.stored.read(ctx, from, to); err != nil {
			return nil, err
		}
		s.Notes = s.stored.notes()
	}
	for _, day := range s.Days {
		if day.Date >= from && day.Date <= to {
			days = append(days, day)
		}
	}
	slices.SortFunc(days, byDate)
	return days, nil
}

func byDate(a, b Day) int { return cmp.Compare(a.Date, b.Date) }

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
