package signature

import (
	"fmt"
	"slices"

	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
)

// shortfalls names the minute bars that a window lacks, and that therefore count as steps without a trade.
func shortfalls(days []day, u features.Universe) []run.Degradation {
	var gaps, unfed int
	var latest market.Date
	for _, d := range days {
		if d.intraday == nil {
			continue
		}
		before := gaps + unfed
		gaps += d.intraday.Gaps
		for _, symbol := range panel.AbsentFrom(d.intraday.Symbols, d.bars.Symbols) {
			if _, scored := slices.BinarySearch(u.Symbols, symbol); scored {
				unfed++
			}
		}
		if gaps+unfed > before {
			latest = d.date
		}
	}
	if latest == 0 {
		return nil
	}
	return []run.Degradation{{Reason: run.MissingBars, Detail: fmt.Sprintf(
		"minute bars are missing for %d steps of the whole market and %d whole days of a stock, last on %s", gaps, unfed, latest)}}
}
