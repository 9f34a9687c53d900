package enhance

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/portfolio"
	"github.com/dailyalpha/dailyalpha/portfolio/risk"
)

const index = "own"

// firstDay has every stock that traded scored, an index of every other one, and an account of cash.
func firstDay() portfolio.Day {
	m := sim.New(sim.Options{Seed: 2, Stocks: 300, Days: 70})
	d := portfolio.Day{Panel: panel.New(), Date: m.Days[69], Account: portfolio.Account{Cash: 1e10}}
	for _, t := range m.Until(d.Date) {
		d.Panel.Apply(t)
	}
	d.Symbols = slices.Clone(d.Panel.Bars(d.Date).Symbols)
	weights := dataset.NewTable(dataset.IndexWeights)
	for i, symbol := range d.Symbols {
		if d.Scores = append(d.Scores, math.Sin(float64(i))); i%2 == 0 && i < 250 {
			weights.Append(d.Date, index, symbol, 1.0/125)
		}
	}
	d.Panel.Apply(weights)
	return d
}

func preset(name string) Strategy {
	settings := config.DefaultPortfolio()
	return newStrategy(settings.Strategies[name].On(index), settings.Costs)
}

// holding returns an account of the weights, at a price of one fen.
func holding(weights map[market.Symbol]float64) (account portfolio.Account) {
	for symbol, weight := range weights {
		if shares := int64(1e10 * weight); shares > 0 {
			at, _ := account.Find(symbol)
			account.Holdings = slices.Insert(account.Holdings, at, portfolio.Holding{Symbol: symbol, Shares: shares, Sellable: shares, Price: 1})
		}
	}
	return account
}

func weightIn(account portfolio.Account, symbol market.Symbol) float64 {
	return float64(account.Holding(symbol).Value()) / float64(account.Equity())
}

func TestTheFirstPurchaseIsFreeOfTheTurnoverLimitAndTheNextIsNot(t *testing.T) {
	d, s := firstDay(), preset("weekly")
	first, invested, score := must.Get(s.Plan(d)), 0.0, 0.0
	for symbol, weight := range first.Weights {
		own, _ := d.Score(symbol)
		invested, score = invested+weight, score+weight*own
	}
	if math.Abs(invested-1) > 1e-6 || score < 0.8 || first.Relaxed != nil || math.Abs(first.TrackingError-0.06) > 1e-6 {
		t.Errorf("invested %v with a mean score of %v; %+v", invested, score, first.Notes)
	}
	d.Account = holding(first.Weights)
	for i := range d.Scores {
		d.Scores[i] = -d.Scores[i]
	}
	turnover := 0.0
	for symbol, weight := range must.Get(s.Plan(d)).Weights {
		turnover += math.Abs(weight - weightIn(d.Account, symbol))
	}
	if math.Abs(turnover-0.4) > 1e-6 {
		t.Errorf("the turnover is %v", turnover)
	}
}

func TestTheMonthlyRecipeKeepsToWhatCanAndMayBeTraded(t *testing.T) {
	d, s := firstDay(), preset("monthly")
	limitUp, st, locked, unscored, suspended := d.Symbols[1], d.Symbols[3], d.Symbols[5], d.Symbols[7], market.NewSymbol(688999, market.SH)
	status, bars := dataset.NewTable(dataset.DailyStatus), d.Panel.Bars(d.Date)
	status.Append(d.Date, limitUp, bars.PreClose[1], false, false, bars.Close[1])
	d.Panel.Apply(status)
	bars.ST[3] = 1
	d.Scores[1], d.Scores[3], d.Scores[5] = 5, 5, -5
	d.Symbols, d.Scores = slices.Delete(d.Symbols, 7, 8), slices.Delete(d.Scores, 7, 8)
	d.Account = holding(map[market.Symbol]float64{st: 0.005, locked: 0.008, unscored: 0.005, suspended: 0.03})
	d.Account.Cash = 1e10 - d.Account.Equity()
	at, _ := d.Account.Find(locked)
	d.Account.Holdings[at].Sellable /= 4

	for _, d.KeepUnscored = range []bool{false, true} {
		plan := must.Get(s.Plan(d))
		for symbol, want := range map[market.Symbol]float64{limitUp: 0, st: 0, locked: 0.006, suspended: 0.03} {
			got, named := plan.Weights[symbol]
			if !named {
				got = weightIn(d.Account, symbol)
			}
			if math.Abs(got-want) > 1e-9 {
				t.Errorf("%s has %v, want %v", symbol, got, want)
			}
		}
		if weight, named := plan.Weights[unscored]; named == d.KeepUnscored || weight != 0 {
			t.Errorf("keeping unscored holdings is %v, and one is given %v, %v", d.KeepUnscored, weight, named)
		}
		// The suspended stock is alone in having no industry.
		if r := plan.Relaxed; len(r) != 2 || r[0].Limit != "industry" || math.Abs(r[0].To-0.03) > 1e-4 || r[1] != (portfolio.Relaxation{Limit: portfolio.FrozenStock, From: 0.01, To: 0.03}) {
			t.Errorf("relaxed %+v", r)
		}
		if !slices.Contains(plan.Caveats, frozenNote) {
			t.Errorf("the caveats are %q", plan.Caveats)
		}
		for symbol, weight := range plan.Weights {
			if weight > 1.0/125+0.01+1e-6 {
				t.Errorf("the frozen stock has loosened the limit of %s, which has %v", symbol, weight)
			}
		}
	}
}

func TestScoresThatAreAllAlikeAreRefused(t *testing.T) {
	d := firstDay()
	clear(d.Scores)
	if _, err := preset("weekly").Plan(d); err == nil || !strings.Contains(err.Error(), "all alike") {
		t.Errorf("got %v", err)
	}
}

func newStrategy(settings config.Strategy, costs config.Costs) Strategy {
	return Strategy{Settings: settings, Costs: costs, Risk: new(risk.Estimator)}
}
