// Package portfolio turns a day's scores and an account's holdings into the shares to hold after the next day.
// It is pure, and reads only what is known at the day's close. Backtests and published targets both call Trader.Decide.
package portfolio

import (
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// Strategy chooses weights. Its plan depends on the Day alone, though it may cache what it derives from the panel.
type Strategy interface {
	Needs() Needs
	Plan(Day) (Plan, error)
}

// Needs is what a strategy reads.
type Needs struct {
	Lookback int               // trading days of the panel, up to and including the day
	Inputs   []*dataset.Schema // beyond those of any final
	// HoldingDays is how many earlier closes the account must have been given, through Account.Follow.
	HoldingDays int
}

// Plan is a strategy's wish, before lots and costs.
type Plan struct {
	// Weights are shares of the account's equity at the close. A weight of 0 sells out.
	// A holding that is not named stays as it is.
	Weights map[market.Symbol]float64
	Notes
}

// Notes say how a plan came about.
type Notes struct {
	// TrackingError is predicted, for a year, or 0 without a risk model.
	TrackingError float64 `json:"predicted_tracking_error,omitempty"`
	// Relaxed has the limits that could not all be met, in the order in which they gave way.
	Relaxed []Relaxation `json:"relaxed,omitempty"`
	// Caveats tell of absent inputs. One that holds on many days has the same words on each.
	Caveats []string `json:"caveats,omitempty"`
}

// Relaxation is a limit that was widened.
type Relaxation struct {
	Limit string  `json:"limit"` // the setting's name, or FrozenStock
	From  float64 `json:"from"`
	To    float64 `json:"to"`
}

// FrozenStock is the limit on a stock, where only stocks that cannot be traded into range are outside it.
const FrozenStock = "frozen_stock"
