package backtest

import (
	"context"
	"fmt"
	"slices"

	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/research/scores"
)

// readScores adds to the pending scores those up to a date.
func (s *pass) readScores(ctx context.Context, to market.Date) error {
	if to <= s.readTo {
		return nil
	}
	days, err := s.Scores.Read(ctx, s.readTo+1, to)
	s.pending, s.readTo = slices.Concat(s.pending, days), to
	return err
}

// scoresOn returns a day's scores, if it has any, and counts those that were passed over.
func (s *pass) scoresOn(day market.Date) (found scores.Day) {
	for ; len(s.pending) > 0 && s.pending[0].Date <= day; s.pending = s.pending[1:] {
		if next := s.pending[0]; next.Date == day {
			found = next
		} else {
			s.leftOut.Add("no_bars", fmt.Sprintf("the date has no bars, first %s", next.Date), len(next.Symbols))
		}
	}
	return found
}

func (s *pass) inUniverse(day scores.Day) scores.Day {
	if slices.Equal(day.Symbols, s.universe.Symbols) {
		return day
	}
	kept, cursor := scores.Day{Symbols: make([]market.Symbol, 0, len(day.Symbols)), Scores: make([]float64, 0, len(day.Symbols))}, 0
	for i, symbol := range day.Symbols {
		if panel.Seek(s.universe.Symbols, &cursor, symbol) {
			kept.Symbols, kept.Scores = append(kept.Symbols, symbol), append(kept.Scores, day.Scores[i])
		}
	}
	s.leftOut.Add("outside_universe", "the stock did not trade, or the universe setting leaves it out", len(day.Symbols)-len(kept.Symbols))
	return kept
}
