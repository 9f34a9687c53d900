package backtest

import (
	"fmt"
	"slices"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
)

type caveat struct {
	text  string
	first market.Date
	days  int
}

// caveats says once what held on many days.
type caveats []caveat

func (c *caveats) add(text string, day market.Date) {
	if i := slices.IndexFunc(*c, func(other caveat) bool { return other.text == text }); i >= 0 {
		(*c)[i].days++
	} else {
		*c = append(*c, caveat{text, day, 1})
	}
}

func (c *caveats) addDegraded(degraded []run.Degradation, day market.Date) {
	for _, d := range degraded {
		c.add("the market data is degraded, "+string(d.Reason), day)
	}
}

// lines puts the most frequent first.
func (c caveats) lines() (lines []string) {
	slices.SortStableFunc(c, func(a, b caveat) int { return b.days - a.days })
	for _, one := range c {
		if one.days == 1 {
			lines = append(lines, fmt.Sprintf("%s (on %s)", one.text, one.first))
		} else {
			lines = append(lines, fmt.Sprintf("%s (on %d days from %s)", one.text, one.days, one.first))
		}
	}
	return lines
}
