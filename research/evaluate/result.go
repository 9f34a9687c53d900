package evaluate

import (
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/research/scores"
)

// Result is an evaluation. Returns and shares are fractions, and what cannot be measured is NaN.
type Result struct {
	Part                    // the whole universe
	Label       string      `json:"label"`
	From        market.Date `json:"from"`
	To          market.Date `json:"to"`
	Universes   []Part      `json:"universes,omitempty"`
	Neutralised []Part      `json:"neutralised,omitempty"`
	Decay       []Horizon   `json:"decay,omitempty"`
	Styles      []Style     `json:"styles,omitempty"`
	Models      []Model     `json:"models,omitempty"`
	Rows        Rows        `json:"rows"`
	Notes       []string    `json:"notes"`
}

// Part is the statistics of an index's members, of neutralised scores, of a model, or of a year of any of those.
type Part struct {
	Stats
	Name   string  `json:"name"`
	Groups []Group `json:"groups,omitempty"`
	Years  []Part  `json:"years,omitempty"`
	track  track
}

// IC summarises daily rank correlations.
type IC struct {
	RankIC  float64 `json:"rank_ic"`
	ICIR    float64 `json:"icir"` // not annualised
	T       float64 `json:"t_value"`
	WinRate float64 `json:"win_rate"`
	Days    int     `json:"days"`
}

// Stats are the statistics that every Part has.
type Stats struct {
	IC
	Stocks     float64     `json:"stocks"`       // a day, on average
	Top5       float64     `json:"top_5_excess"` // of the top 5%, a year
	Top        Performance `json:"top"`
	Excess     Performance `json:"top_excess"`
	LongShort  Performance `json:"long_short"`
	Turnover   float64     `json:"top_turnover"` // one way, a rebalance
	Regression Regression  `json:"regression"`   // of the whole universe and the indices
}

// Performance is what a portfolio earns before costs.
type Performance struct {
	Annual      float64 `json:"annual"` // the mean return of a holding, times the holdings in a year
	Sharpe      float64 `json:"sharpe"`
	MaxDrawdown float64 `json:"max_drawdown"`
}

// Regression is the test of returns on scores, beside industry and size.
type Regression struct {
	FactorReturn float64 `json:"factor_return"` // a holding, for one deviation of the score
	T            float64 `json:"t_value"`       // of that mean
	MeanAbsT     float64 `json:"mean_abs_t"`    // of the days' own t-values
	AboveTwo     float64 `json:"abs_t_above_2"`
}

// Group is one of the equal parts into which each day's stocks are cut. Group 1 has the highest scores.
type Group struct {
	Group    int         `json:"group"`
	Return   Performance `json:"return"`
	Excess   Performance `json:"excess"`
	Turnover float64     `json:"turnover"`
}

// Horizon is the IC against the plain return over so many trading days.
type Horizon struct {
	Horizon int `json:"horizon"`
	IC
}

// Style is how the scores lean to one style.
type Style struct {
	Name        string  `json:"name"`
	Correlation float64 `json:"correlation"`
	TopExposure float64 `json:"top_exposure"` // the top group's less the universe's, in deviations
	daily       []float64
}

// Model is one voter of a signal.
type Model struct {
	Part
	Weight       float64            `json:"weight"`
	Correlations map[string]float64 `json:"correlations"`
	weights      []float64
	daily        map[string][]float64 // correlations
}

// Rows accounts for the scores: Given is Used plus all of LeftOut.
type Rows struct {
	Given   int          `json:"given"`
	Used    int          `json:"used"`
	LeftOut scores.Tally `json:"left_out"`
	// Unscored counts the stocks of the measured days' universes for which there was no row.
	Unscored int `json:"unscored"`
}
