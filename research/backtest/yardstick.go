package backtest

import (
	"cmp"
	"fmt"
	"math"

	"github.com/dailyalpha/dailyalpha/features/benchmark"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

var yardstickInputs = append([]*dataset.Schema{dataset.IndexStates}, benchmark.Inputs...)

// yardstick has an index's daily returns, by its closes and by its members. A day that lacks the data is NaN.
type yardstick struct {
	index           benchmark.Follower
	levels          *panel.Series
	closes, basket  []float64
	standIn         bool
	noBasketBecause error
}

func (y *yardstick) measure(p *panel.Panel, previous, day market.Date) {
	if y.levels == nil {
		y.levels = new(p.Series(y.index.Code))
	}
	byCloses, byMembers := math.NaN(), math.NaN()
	before, _ := y.levels.Latest(previous, previous)
	if after, _ := y.levels.Latest(day, day); before > 0 && after > 0 {
		byCloses = after/before - 1
	}
	basket, err := y.index.On(p, previous)
	if err == nil {
		byMembers = basket.Return(p.Bars(day))
	}
	y.closes, y.basket = append(y.closes, byCloses), append(y.basket, byMembers)
	y.standIn, y.noBasketBecause = y.standIn || basket.StandIn, cmp.Or(y.noBasketBecause, err)
}

func (y *yardstick) notes() (notes []string) {
	if days := absent(y.closes); days > 0 {
		notes = append(notes, fmt.Sprintf("%d of %d days are left out of the excess over %s, as index_states lacks closes of %s",
			days, len(y.closes), y.index.Title, y.index.Code))
	}
	if days := absent(y.basket); days > 0 {
		notes = append(notes, fmt.Sprintf("%d of %d days are left out of the excess over the members of %s: %v",
			days, len(y.basket), y.index.Title, y.noBasketBecause))
	}
	if y.standIn {
		notes = append(notes, benchmark.StandInNote)
	}
	return notes
}

func absent(values []float64) (count int) {
	for _, value := range values {
		if math.IsNaN(value) {
			count++
		}
	}
	return count
}
