package study

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/research/report"
)

// What a draw varies.
const (
	Seeds       = "seeds"
	TrainingSet = "training_set"
	TestSet     = "test_set"
	TestDates   = "test_dates"
	Shuffled    = "shuffled_labels"
)

// sources are the kinds of chance that are compared. Shuffled is the control.
var sources = []string{Seeds, TrainingSet, TestSet, TestDates}

func titleOf(source string) string { return strings.ReplaceAll(source, "_", " ") }

// Result is a study. Returns and shares are fractions, and what cannot be measured is NaN.
type Result struct {
	Seeds  int     `json:"seeds"`
	Models []Model `json:"models"`
}

// Model is one model's part of a study. Classes, Errors and Importance are of its first seed.
type Model struct {
	Name       string       `json:"name"`
	Kind       string       `json:"kind"`
	Label      string       `json:"label"`
	From       market.Date  `json:"from"`
	To         market.Date  `json:"to"`
	Days       int          `json:"days"`
	Versions   []Version    `json:"versions"`
	Sources    []Source     `json:"sources"`
	Control    Control      `json:"shuffled_labels"`
	Ensemble   Ensemble     `json:"ensemble"`
	Classes    Classes      `json:"classes"`
	Errors     Errors       `json:"errors"`
	Importance []Importance `json:"importance"`
	Notes      []string     `json:"notes"`
}

// Version is one step of the walk, with the parameters that all its fits share.
type Version struct {
	FirstDate    market.Date        `json:"first_date"`
	TrainingFrom market.Date        `json:"training_from"`
	TrainingTo   market.Date        `json:"training_to"`
	Params       map[string]float64 `json:"params"`
}

// Figures are the results of one draw over all the test days, before costs.
type Figures struct {
	Accuracy, AUC, MeanAbsT, T, FactorReturn, RankIC, ICIR, TopExcess, LongShort, Sharpe, Drawdown float64
}

type metric struct {
	key, title string
	format     report.Format
	of         func(Figures) float64
}

var metrics = []metric{
	{"accuracy", "Accuracy", percent, func(f Figures) float64 { return f.Accuracy }},
	{"auc", "AUC", report.Fixed(4), func(f Figures) float64 { return f.AUC }},
	{"mean_abs_t", "Mean |t|", ratio, func(f Figures) float64 { return f.MeanAbsT }},
	{"factor_return", "Factor return", report.Percent(3), func(f Figures) float64 { return f.FactorReturn }},
	{"t_value", "Factor return's t", ratio, func(f Figures) float64 { return f.T }},
	{"rank_ic", "RankIC", percent, func(f Figures) float64 { return f.RankIC }},
	{"icir", "ICIR", ratio, func(f Figures) float64 { return f.ICIR }},
	{"top_excess", "Top tenth's excess, a year", percent, func(f Figures) float64 { return f.TopExcess }},
	{"long_short", "Long-short, a year", percent, func(f Figures) float64 { return f.LongShort }},
	{"long_short_sharpe", "Long-short Sharpe", ratio, func(f Figures) float64 { return f.Sharpe }},
	{"long_short_drawdown", "Long-short drawdown", percent, func(f Figures) float64 { return f.Drawdown }},
}

// Source is the distribution of each metric over the draws of one kind.
type Source struct {
	Name    string            `json:"name"`
	Draws   int               `json:"draws"`
	Metrics map[string]Spread `json:"metrics"`
}

// Spread is a distribution. Its statistics pass over NaNs.
type Spread struct {
	Mean      float64   `json:"mean"`
	Deviation float64   `json:"deviation"`
	Low       float64   `json:"p5"`
	High      float64   `json:"p95"`
	Values    []float64 `json:"values"` // by draw
}

func newSource(name string, draws []Figures) Source {
	source := Source{Name: name, Draws: len(draws), Metrics: map[string]Spread{}}
	for _, m := range metrics {
		values := make([]float64, len(draws))
		for i, figures := range draws {
			values[i] = m.of(figures)
		}
		source.Metrics[m.key] = newSpread(values)
	}
	return source
}

func newSpread(values []float64) Spread {
	s := Spread{Mean: crosssection.Mean(values), Deviation: math.NaN(), Low: math.NaN(), High: math.NaN(), Values: values}
	if sorted := slices.DeleteFunc(slices.Sorted(slices.Values(values)), math.IsNaN); len(sorted) > 1 {
		_, s.Deviation = crosssection.MeanDeviation(sorted)
		s.Low, s.High = stat.Quantile(0.05, stat.Empirical, sorted, nil), stat.Quantile(0.95, stat.Empirical, sorted, nil)
	}
	return s
}
