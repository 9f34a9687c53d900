package service

import (
	"context"
	"errors"
	"slices"

	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/store"
)

// ErrNoBars says that a workspace has nothing to work on.
var ErrNoBars = errors.New(`the workspace has no daily bars, or too few stocks to rank; add some with "dailyalpha import daily_bars PATH", or choose it with --dir`)

// Span returns the first and last days that have bars, passing over any stray record with a later date.
func (h *History) Span() (first, last market.Date, err error) {
	pieces := h.snapshot.Pieces(dataset.DailyBars)
	for _, piece := range slices.Backward(pieces) {
		if err := h.load(h.unloaded(func(other store.Piece) bool { return other.Schema == piece.Schema && other.Name == piece.Name })); err != nil {
			return 0, 0, err
		}
		for day := piece.Last; day >= piece.First; day-- {
			if len(h.Panel.Bars(day).Symbols) >= panel.MinQuorum {
				return pieces[0].First, day, nil
			}
		}
	}
	return 0, 0, ErrNoBars
}

// Walk visits the trading days between two dates, a month of them at a time, with all that they reach loaded.
func (h *History) Walk(ctx context.Context, from, to market.Date, reach Reach, visit func(market.Calendar) error) error {
	first, last, err := h.Span()
	if err != nil {
		return err
	}
	for start, to := max(from, first), min(to, last); start <= to; start = start.MonthEnd() + 1 {
		end := min(to, start.MonthEnd())
		if err := errors.Join(ctx.Err(), h.Cover(start, end, reach)); err != nil {
			return err
		}
		if end < to {
			h.readNextPiece(end)
		}
		if err := visit(h.Panel.Calendar().Between(start, end)); err != nil {
			return err
		}
	}
	return nil
}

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
