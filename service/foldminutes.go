package service

import (
	"cmp"
	"context"

	"github.com/dailyalpha/dailyalpha/engine"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/store"
)

// FoldMinutes stores daily bars summed from the minute bars between two dates, as the live engine does where finals
// come from minute bars. Official bars stay. It returns how many bars it summed.
func FoldMinutes(ctx context.Context, workspace *store.Workspace, from, to market.Date) (int, error) {
	history, err := LoadHistory(workspace)
	if err != nil {
		return 0, err
	}
	var folded []*dataset.Table
	for _, piece := range history.snapshot.Pieces(dataset.MinuteBars) {
		day := piece.First
		if day < from || day > to {
			continue
		}
		if err := cmp.Or(ctx.Err(), history.Cover(day, day, Reach{Back: 1}), history.load([]store.Piece{piece})); err != nil {
			return 0, err
		}
		folded = append(folded, engine.FoldDay(history.Panel, day))
		history.Panel.Forget(dataset.MinuteBars, func(market.Date) bool { return true })
	}
	bars := dataset.Concat(dataset.DailyBars, folded...)
	return bars.Len(), Store(workspace, bars)
}
