package service

import (
	"context"
	"errors"
	"slices"

	"github.com/dailyalpha/dailyalpha/engine"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/store"
)

// ScoreUnpublished scores some trading days of a signal or a model as a Batch would, and writes nothing.
// visit gets each day's run, or else why it has none: its history is incomplete, or it is before every model's first date.
func (setup Setup) ScoreUnpublished(ctx context.Context, name string, days market.Calendar, visit func(*run.Run, error)) error {
	s, err := newScoring(ctx, setup)
	if err != nil {
		return err
	}
	defer s.models.close()
	signal, err := s.signal(name)
	if err != nil || len(days) == 0 {
		return err
	}
	history, err := LoadHistory(setup.Workspace)
	if err != nil {
		return err
	}
	reach := s.reach([]engine.Signal{signal})
	for len(days) > 0 { // a month at a time, and only the months that are wanted
		month := days.Between(days[0], days[0].MonthEnd())
		if err := history.Cover(month[0], month[len(month)-1], reach); err != nil {
			return err
		}
		s.Expected = month
		for _, day := range month {
			if err := ctx.Err(); err != nil {
				return err
			}
			r, err := s.Score(engine.AtClose(history.Panel, day), signal)
			if err != nil && !errors.Is(err, panel.ErrHistory) && !s.precedesModels(signal, day) {
				return err
			}
			visit(r, err)
		}
		days = days[len(month):]
	}
	return nil
}

func (s *scoring) precedesModels(signal engine.Signal, day market.Date) bool {
	return !slices.ContainsFunc(signal.Models, func(model string) bool { return len(s.models.catalog.For(model, day)) > 0 })
}

// Run reads a publication's run, from the workspace as it was when the history was loaded.
func (h *History) Run(p store.Publication) (*run.Run, error) { return h.snapshot.Run(p) }

// TradingDays returns the trading days between two dates, as far as the bars go.
func (h *History) TradingDays(ctx context.Context, from, to market.Date) (days market.Calendar, err error) {
	first, last, err := h.Span()
	if err != nil {
		return nil, err
	}
	from, to = max(from, first), min(to, last)
	if listed, err := h.calendarLists(from, to); listed || err != nil {
		return slices.Clone(h.Panel.Calendar().Between(from, to)), err
	}
	err = h.Walk(ctx, from, to, Reach{Back: 1}, func(month market.Calendar) error {
		days = append(days, month...)
		return nil
	})
	return days, err
}

// calendarLists reports whether the calendar already has every date of the bars, which saves loading them.
func (h *History) calendarLists(from, to market.Date) (bool, error) {
	within := store.Piece{Schema: dataset.DailyBars}
	for _, piece := range h.snapshot.Pieces(dataset.DailyBars) {
		if piece.Last >= from && piece.First <= to {
			within.Files = append(within.Files, piece.Files...)
		}
	}
	tables, err := h.snapshot.ReadColumns(within, "date")
	for _, t := range tables {
		for _, day := range slices.Compact(t.Ints("date")) {
			if !h.Panel.Calendar().Has(market.Date(day)) {
				return false, err
			}
		}
	}
	return true, err
}
