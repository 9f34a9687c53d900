package service

import (
	"context"
	"errors"

	"github.com/dailyalpha/dailyalpha/engine"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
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
	for len(days) > 0 { // a month at a time, and only the months that are wanted
		month := days.Between(days[0], days[0].MonthEnd())
		if err := s.expect(history, []engine.Signal{signal}, month); err != nil {
			return err
		}
		for _, day := range month {
			if err := ctx.Err(); err != nil {
				return err
			}
			r, err := s.Score(engine.AtClose(history.Panel, day), signal)
			if err != nil && !errors.Is(err, panel.ErrHistory) && !errors.Is(err, engine.ErrTooEarly) {
				return err
			}
			visit(r, err)
		}
		days = days[len(month):]
	}
	return nil
}
