package features

import (
	"math"
	"slices"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features/panel"
)

// Neutralise replaces x, a value for each stock of the universe, by its residual on industry, ln(market cap) or both.
// Stocks without an industry form one of their own, and those without a cap take the mean. It returns their number.
func Neutralise(x []float64, p *panel.Panel, u Universe, against []string) (lacking int) {
	groups, lacks := make([]int, len(x)), make([]bool, len(x))
	if slices.Contains(against, config.Industry) {
		numbers := map[string]int{}
		for s, symbol := range u.Symbols {
			industry := p.Industry(symbol, u.Date)
			if _, seen := numbers[industry]; !seen {
				numbers[industry] = len(numbers)
			}
			groups[s], lacks[s] = numbers[industry], industry == ""
		}
	}
	var exposures [][]float64
	if slices.Contains(against, config.Size) {
		sizes := make([]float64, len(x))
		for s, row := range u.Rows {
			sizes[s] = math.Log(p.MarketCap(u.Date, row))
		}
		mean, _ := crosssection.MeanDeviation(sizes)
		for s := range sizes {
			if math.IsNaN(sizes[s]) {
				sizes[s], lacks[s] = mean, true
			}
		}
		exposures = append(exposures, sizes)
	}
	crosssection.Neutralise(x, groups, exposures...)
	return len(slices.DeleteFunc(lacks, func(lacking bool) bool { return !lacking }))
}
