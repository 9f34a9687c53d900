package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/research/evaluate"
)

const tolerance = 1e-6

// compare checks every day's value, and not only the means.
func compare(result *evaluate.Result, theirs answer) error {
	daily := result.Daily()
	if !slices.Equal(dataset.Convert[market.Date](daily.Ints("date")), theirs.Dates) || result.Rows.Used != theirs.Rows {
		return fmt.Errorf("alphalens kept %d rows of %d days, and we kept %d of %d", theirs.Rows, len(theirs.Dates), result.Rows.Used, daily.Len())
	}
	var problems []error
	for _, kind := range []string{"rank_ic", "return", "turnover"} {
		worst, values, apart := 0.0, 0, 0
		for name, column := range theirs.Columns {
			if !strings.HasPrefix(name, kind) {
				continue
			}
			for d, ours := range daily.Numbers(name) {
				if math.IsNaN(ours) && column[d] == nil { // the first days have no turnover
					continue
				}
				gap := math.Inf(1)
				if column[d] != nil && !math.IsNaN(ours) {
					gap = math.Abs(ours - *column[d])
				}
				if worst, values = max(worst, gap), values+1; gap > tolerance {
					apart++
				}
			}
		}
		fmt.Printf("%-9s %6d values, largest difference %.1e\n", kind, values, worst)
		if apart > 0 || values == 0 {
			problems = append(problems, fmt.Errorf("%s: %d of %d values differ by more than %g", kind, apart, values, tolerance))
		}
	}
	return errors.Join(problems...)
}
