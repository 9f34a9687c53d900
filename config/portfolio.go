package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Portfolio says how scores become holdings.
type Portfolio struct {
	Strategies map[string]Strategy `yaml:"strategies"`
	Costs      Costs               `yaml:"costs"`
	// VolumeShare is the most of a stock's volume on a day that a backtest trades.
	VolumeShare float64 `yaml:"volume_share"`
	// Capital is the cash, in yuan, with which a backtest starts.
	Capital float64 `yaml:"capital"`
	// Delisting says what a backtest does with a holding that stops trading.
	Delisting Delisting `yaml:"delisting"`
}

// Costs are what a trade costs. The rates are shares of its value, on each side.
type Costs struct {
	Commission    float64 `yaml:"commission" json:"commission"`
	MinCommission float64 `yaml:"min_commission" json:"min_commission"` // yuan an order
	Slippage      float64 `yaml:"slippage" json:"slippage"`
	StampDuty     bool    `yaml:"stamp_duty" json:"stamp_duty"` // at the rate of the day
}

// Delisting writes off a holding that has not traded for AfterDays trading days, at a share of its last value.
type Delisting struct {
	AfterDays int     `yaml:"after_days" json:"after_days"`
	Recovery  float64 `yaml:"recovery" json:"recovery"`
}

// Strategy is a rule with its numbers. Weights are shares of the account's equity.
type Strategy struct {
	Rule      string `yaml:"rule" json:"rule"`
	Rebalance string `yaml:"rebalance" json:"rebalance"`
	// Index is what an enhancement tracks, and what a backtest of any rule is measured against.
	Index string `yaml:"index" json:"index,omitempty"`
	// Turnover limits a rebalance's purchases plus sales, so 2 is no limit. It does not bind the first purchase,
	// nor the ranked rule.
	Turnover float64 `yaml:"turnover" json:"turnover,omitempty"`
	// Stocks is how many the top rule holds, or the ranked rule buys at a time.
	Stocks int `yaml:"stocks" json:"stocks,omitempty"`

	// The ranked rule spends 1/HoldDays of the equity a day, and later up to CatchUp times that.
	HoldDays  int     `yaml:"hold_days" json:"hold_days,omitempty"`
	CatchUp   float64 `yaml:"catch_up" json:"catch_up,omitempty"`
	MaxWeight float64 `yaml:"max_weight" json:"max_weight,omitempty"`

	// An enhancement's limits. Stock, Industry and Style are distances from the index, the last in deviations.
	TrackingError float64 `yaml:"tracking_error" json:"tracking_error,omitempty"` // a year
	Stock         float64 `yaml:"stock" json:"stock,omitempty"`                   // 1 is no limit
	Industry      float64 `yaml:"industry" json:"industry,omitempty"`
	Style         float64 `yaml:"style" json:"style,omitempty"`
	MinMembers    float64 `yaml:"min_members" json:"min_members,omitempty"` // weight in the index's members
	// SkipLimitHit leaves alone the stocks that closed at a price limit.
	SkipLimitHit bool `yaml:"skip_limit_hit" json:"skip_limit_hit,omitempty"`
	// ByIndex replaces Industry and Style for some indices. On applies it.
	ByIndex map[string]Bands `yaml:"by_index" json:"-"`
}

// Bands are the industry and style limits for one index.
type Bands struct {
	Industry float64 `yaml:"industry"`
	Style    float64 `yaml:"style"`
}

// The rules, and how often they trade.
const (
	TopRule     = "top"
	RankedRule  = "ranked"
	EnhanceRule = "enhance"

	Daily   = "daily"
	Weekly  = "weekly"
	Monthly = "monthly"
)

// NoTurnoverLimit lets a rebalance sell everything and buy as much.
const NoTurnoverLimit = 2

// DefaultPortfolio returns the settings that hold without a file.
// With a stamp duty of 0.1%, the costs come to 0.3% a round trip.
func DefaultPortfolio() Portfolio {
	const csi300, csi500 = "000300.SH", "000905.SH"
	return Portfolio{
		Strategies: map[string]Strategy{
			"top100": {Rule: TopRule, Rebalance: Weekly, Index: csi500, Turnover: 0.4, Stocks: 100},
			"top5":   {Rule: RankedRule, Rebalance: Daily, Index: csi500, Stocks: 5, HoldDays: 5, CatchUp: 1.5, MaxWeight: 0.2},
			"weekly": {
				Rule: EnhanceRule, Rebalance: Weekly, Index: csi500, Turnover: 0.4, TrackingError: 0.06,
				Stock: 1, Industry: 0.03, Style: 0.5, ByIndex: map[string]Bands{csi300: {Industry: 0.01, Style: 0.01}},
			},
			"monthly": {
				Rule: EnhanceRule, Rebalance: Monthly, Index: csi500, Turnover: NoTurnoverLimit, TrackingError: 0.05,
				Stock: 0.01, Industry: 0.02, Style: 0.3, MinMembers: 0.8, SkipLimitHit: true,
			},
		},
		Costs:       Costs{Commission: 0.00025, MinCommission: 5, Slippage: 0.00075, StampDuty: true},
		VolumeShare: 0.1, Capital: 100e6, Delisting: Delisting{AfterDays: 250, Recovery: 1},
	}
}

// Strategy returns the strategy of that name.
func (p Portfolio) Strategy(name string) (Strategy, error) {
	s, found := p.Strategies[name]
	if !found {
		return s, fmt.Errorf("there is no strategy %.40q; the strategies are %s", name, strings.Join(slices.Sorted(maps.Keys(p.Strategies)), ", "))
	}
	return s, nil
}

// On returns the strategy for an index, with the limits that ByIndex has for it.
func (s Strategy) On(index string) Strategy {
	if bands, found := s.ByIndex[index]; found {
		s.Industry, s.Style = bands.Industry, bands.Style
	}
	s.Index = index
	return s
}

// Validate returns the first problem. Whoever changes loaded settings, as flags do, calls it again.
func (p Portfolio) Validate() error {
	problems := []error{
		within("portfolio.costs.commission", p.Costs.Commission, 0, 0.05),
		within("portfolio.costs.min_commission", p.Costs.MinCommission, 0, 1000),
		within("portfolio.costs.slippage", p.Costs.Slippage, 0, 0.05),
		within("portfolio.volume_share", p.VolumeShare, 0.0001, 1),
		within("portfolio.capital", p.Capital, 1000, 1e12),
		within("portfolio.delisting.after_days", p.Delisting.AfterDays, 1, 10000),
		within("portfolio.delisting.recovery", p.Delisting.Recovery, 0, 1),
	}
	for _, name := range slices.Sorted(maps.Keys(p.Strategies)) {
		problems = append(problems, plain("portfolio.strategies", name), p.Strategies[name].Validate("portfolio.strategies."+name))
	}
	return cmp.Or(problems...)
}

// Validate returns the first problem, named under a path. No limit may be 0, so that a new strategy must state
// each one that its rule reads.
func (s Strategy) Validate(path string) error {
	problems := []error{
		oneOf(path+".rule", s.Rule, TopRule, RankedRule, EnhanceRule),
		oneOf(path+".rebalance", s.Rebalance, Daily, Weekly, Monthly),
	}
	stocks := within(path+".stocks", s.Stocks, 1, 10000)
	switch s.Rule {
	case TopRule: // the least turnover swaps one stock
		problems = append(problems, stocks, within(path+".turnover", s.Turnover, 2/float64(s.Stocks), NoTurnoverLimit))
	case RankedRule:
		problems = append(problems, stocks, within(path+".hold_days", s.HoldDays, 1, 250),
			within(path+".catch_up", s.CatchUp, 1, 250), within(path+".max_weight", s.MaxWeight, 0.0001, 1))
	case EnhanceRule:
		problems = append(problems, within(path+".turnover", s.Turnover, 0.001, NoTurnoverLimit),
			within(path+".tracking_error", s.TrackingError, 0.001, 1), within(path+".stock", s.Stock, 0.0001, 1),
			Bands{s.Industry, s.Style}.validate(path), within(path+".min_members", s.MinMembers, 0, 1))
		for _, index := range slices.Sorted(maps.Keys(s.ByIndex)) {
			problems = append(problems, s.ByIndex[index].validate(path+".by_index."+index))
		}
	}
	return cmp.Or(problems...)
}

func (b Bands) validate(path string) error {
	return cmp.Or(within(path+".industry", b.Industry, 0.0001, 1), within(path+".style", b.Style, 0.0001, 100))
}
