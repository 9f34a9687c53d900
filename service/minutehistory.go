package service

import (
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// coverMinutes keeps summaries of the minute bars that the days between two dates reach. The bars themselves,
// over a million a day, are read one day at a time and let go.
func (h *History) coverMinutes(from, to market.Date, reach Reach) error {
	start := market.MaxDate
	if days := h.Panel.Calendar().UpTo(from, reach.MinuteDays); len(days) > 0 {
		start = days[0]
	}
	unwanted := func(day market.Date) bool { return day < start || h.arriving != 0 && day >= h.arriving }
	h.Panel.ForgetSummaries(unwanted)
	for _, piece := range h.snapshot.Pieces(dataset.MinuteBars) {
		day := piece.First
		if unwanted(day) || day > to || h.Panel.IsSummarised(day) {
			continue
		}
		bars, err := h.snapshot.Read(piece)
		if err != nil {
			return err
		}
		h.Panel.Summarise(bars, reach.MinuteStep)
	}
	return nil
}
