package config

import (
	"cmp"
	"fmt"

	"github.com/dailyalpha/dailyalpha/market"
)

// Features holds the settings of the feature sets that are written in Go.
type Features struct {
	Signature   Signature   `yaml:"signature"`
	MarketState MarketState `yaml:"market_state"`
}

// Signature says over which bars log-signatures are taken.
type Signature struct {
	DailyDays  int `yaml:"daily_days"`
	MinuteDays int `yaml:"minute_days"`
	// MinuteStep is the length in minutes to which bars are resampled: a multiple of the feed's own.
	MinuteStep int `yaml:"minute_step"`
}

// MarketState says which series of index_states describe the market, and when each is known.
type MarketState struct {
	Days int `yaml:"days"`
	// StaleAfter is for how many trading days an indicator's last value stands in for those that are missing.
	StaleAfter int `yaml:"stale_after"`

	Broad       Series `yaml:"broad"`
	LargeGrowth Series `yaml:"large_growth"`
	LargeValue  Series `yaml:"large_value"`
	SmallGrowth Series `yaml:"small_growth"`
	SmallValue  Series `yaml:"small_value"`

	PE       Series `yaml:"pe"`
	Turnover Series `yaml:"turnover"`
	Margin   Series `yaml:"margin"`
	VIX      Series `yaml:"vix"`
	Skew     Series `yaml:"skew"`
	Basis    Series `yaml:"basis"`

	Options Options `yaml:"options"`
	Regimes Regimes `yaml:"regimes"`
}

// Regimes says where the broad index's trend and volatility part one regime from the next.
type Regimes struct {
	Days int `yaml:"days"`
	// Rising and Falling are slopes of the log close, a day. Wild is a deviation of daily log returns.
	Rising  float64 `yaml:"rising"`
	Falling float64 `yaml:"falling"`
	Wild    float64 `yaml:"wild"`
}

// Series is one series of index_states.
type Series struct {
	// Name is empty for a series that is left out on purpose.
	Name string `yaml:"series"`
	// Lag is how many trading days after its date a value is published.
	Lag int `yaml:"lag"`
}

// Options says how VIX and SKEW are computed where no vendor gives them.
type Options struct {
	Underlying string `yaml:"underlying"`
	// Rate names the series of the interest rate, a fraction a year. Empty means no interest.
	Rate string `yaml:"rate"`
	// RollDays is the most calendar days that an expiry may have left and be passed over.
	RollDays int `yaml:"roll_days"`
	// History is over how many trading days the two are z-scored.
	History int `yaml:"history"`
	// Since is the options' first day. Before it, the realised moments of the index StandIn take their place.
	Since   market.Date `yaml:"since"`
	StandIn string      `yaml:"stand_in"`
}

// MarginSeries is the usual name of margin purchases over all turnover. The dashboard shows it even where no model reads it.
const MarginSeries = "margin_buy_ratio"

// DefaultFeatures returns the settings that hold without a file.
func DefaultFeatures() Features {
	return Features{
		Signature: Signature{DailyDays: 60, MinuteDays: 20, MinuteStep: 5},
		MarketState: MarketState{
			Days: 60, StaleAfter: 5,
			Broad:       Series{Name: "000906.SH"},
			LargeGrowth: Series{Name: "399372.SZ"}, LargeValue: Series{Name: "399373.SZ"},
			SmallGrowth: Series{Name: "399376.SZ"}, SmallValue: Series{Name: "399377.SZ"},
			PE: Series{Name: "csi800_pe_ttm"}, Turnover: Series{Name: "csi800_turnover"},
			Margin: Series{Lag: 1}, // left out, as the starter models have not learnt it
			VIX:    Series{Name: "vix"}, Skew: Series{Name: "skew"}, Basis: Series{Name: "if_basis"},
			Options: Options{
				Underlying: "510050.SH", Rate: "shibor_1m", RollDays: 7, History: 250,
				Since: market.MustDate("2015-02-09"), StandIn: "000016.SH",
			},
			// The terciles of CSI 800's slope and the median of its deviation, from 2011 to 2016.
			Regimes: Regimes{Days: 20, Rising: 0.0018, Falling: -0.0012, Wild: 0.0125},
		},
	}
}

// Role is a series with the name of its setting, which is also that of its feature.
type Role struct {
	Key string
	Series
}

// Indices returns the five indices in the order of their features.
func (m MarketState) Indices() []Role {
	return []Role{
		{"broad", m.Broad}, {"large_growth", m.LargeGrowth}, {"large_value", m.LargeValue},
		{"small_growth", m.SmallGrowth}, {"small_value", m.SmallValue},
	}
}

// Indicators returns the six indicators in the order of their features.
func (m MarketState) Indicators() []Role {
	return []Role{{"pe", m.PE}, {"turnover", m.Turnover}, {"margin", m.Margin}, {"vix", m.VIX}, {"skew", m.Skew}, {"basis", m.Basis}}
}

func (f Features) validate() error {
	const halfDay = market.SessionMinutes / 2
	state, step := f.MarketState, f.Signature.MinuteStep
	if step < 1 || halfDay%step != 0 {
		return fmt.Errorf("features.signature.minute_step is %d, and must divide the %d minutes of half a day, as 5 and 15 do", step, halfDay)
	}
	problems := []error{
		within("features.signature.daily_days", f.Signature.DailyDays, 2, 500),
		within("features.signature.minute_days", f.Signature.MinuteDays, 2, 120),
		within("features.market_state.days", state.Days, 2, 500),
		within("features.market_state.stale_after", state.StaleAfter, 0, 250),
		within("features.market_state.options.roll_days", state.Options.RollDays, 0, 29),
		within("features.market_state.options.history", state.Options.History, state.Days+state.StaleAfter, 5000),
		within("features.market_state.regimes.days", state.Regimes.Days, 3, 500),
		within("features.market_state.regimes.rising", state.Regimes.Rising, 1e-6, 1),
		within("features.market_state.regimes.falling", state.Regimes.Falling, -1, -1e-6),
		within("features.market_state.regimes.wild", state.Regimes.Wild, 1e-6, 1),
	}
	for _, role := range append(state.Indices(), state.Indicators()...) {
		problems = append(problems, within("features.market_state."+role.Key+".lag", role.Lag, 0, 60))
	}
	return cmp.Or(problems...)
}
