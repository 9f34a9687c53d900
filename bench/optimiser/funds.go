package main

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features/benchmark"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/portfolio"
	"github.com/dailyalpha/dailyalpha/portfolio/enhance"
	"github.com/dailyalpha/dailyalpha/portfolio/optimise"
	"github.com/dailyalpha/dailyalpha/portfolio/risk"
	"github.com/dailyalpha/dailyalpha/research/scores"
	"github.com/dailyalpha/dailyalpha/service"
)

// fund takes each solution at the close, as it is, and lets it drift until the next.
type fund struct {
	portfolio.Trader
	strategy        enhance.Strategy
	name            string
	held            benchmark.Basket
	index           benchmark.Basket
	rebalances      []rebalance // some of the later ones, to sample from
	solved, relaxed int

	// The deviations that the last rebalance predicted, and how they have turned out.
	trackingError, indexRisk float64
	activeBias, indexBias    risk.Bias
}

type rebalance struct {
	name    string
	problem *optimise.Problem
}

func newFunds() (funds []*fund) {
	settings, shared := config.DefaultPortfolio(), new(risk.Estimator)
	add := func(recipe string, index benchmark.Index, turnover float64) {
		s := enhance.Strategy{Settings: settings.Strategies[recipe].On(index.Code), Costs: settings.Costs, Risk: shared}
		s.Settings.Turnover = turnover
		name := fmt.Sprint(recipe, " ", index)
		if turnover < config.NoTurnoverLimit {
			name += fmt.Sprintf(" %.0f%%", 100*turnover)
		}
		funds = append(funds, &fund{Rebalance: s.Settings.Rebalance, strategy: s, name: name})
	}
	add("weekly", benchmark.CSI300, 0.2)
	add("weekly", benchmark.CSI500, 0.4)
	add("weekly", benchmark.CSI1000, 0.6)
	for _, index := range benchmark.All {
		add("monthly", index, config.NoTurnoverLimit)
	}
	return funds
}

func walk(ctx context.Context, history *service.History, days []scores.Day, funds []*fund) error {
	needs := enhance.Strategy{}.Needs()
	reach := service.Reach{Back: needs.Lookback, Inputs: needs.Inputs}
	return history.Walk(ctx, days[0].Date, days[len(days)-1].Date, reach, func(month market.Calendar) error {
		for _, date := range month {
			if days[0].Date != date {
				return fmt.Errorf("there are no scores for %s", date)
			}
			for _, f := range funds {
				if err := f.close(history.Panel, days[0]); err != nil {
					return fmt.Errorf("%s on %s: %w", f.name, date, err)
				}
			}
			days = days[1:]
		}
		return nil
	})
}

func (f *fund) close(p *panel.Panel, scored scores.Day) (err error) {
	bars := p.Bars(scored.Date)
	if f.held.Symbols != nil {
		ofIndex := f.index.Return(bars)
		f.activeBias.Add(f.held.Return(bars)-ofIndex, f.trackingError)
		f.indexBias.Add(ofIndex, f.indexRisk)
		f.held = f.held.After(bars)
	}
	if f.index, err = benchmark.Named(f.strategy.Settings.Index).On(p, scored.Date); err != nil {
		return err
	}
	day := portfolio.Day{Panel: p, Date: scored.Date, Symbols: scored.Symbols, Scores: scored.Scores, Account: f.account()}
	if !f.Due(day) {
		return nil
	}
	posed, err := f.strategy.Pose(day)
	if err != nil {
		return err
	}
	solution, err := optimise.Solve(posed.Problem)
	if err != nil {
		return err
	}
	if f.solved++; f.solved > 1 && (f.Rebalance == config.Monthly || f.solved%4 == 0) {
		f.rebalances = append(f.rebalances, rebalance{fmt.Sprint(f.name, " on ", day.Date), posed.Problem})
	}
	if len(solution.Relaxations) > 0 {
		f.relaxed++
	}
	index := make([]float64, len(solution.Weights))
	for i, s := range posed.Problem.Stocks {
		index[i] = s.Benchmark
	}
	f.held = benchmark.Basket{Symbols: posed.Model.Symbols, Weights: solution.Weights}
	f.trackingError, f.indexRisk = solution.TrackingError, posed.Model.Deviation(index)
	return nil
}

// account counts holdings in fen, so that lots play no part.
func (f *fund) account() portfolio.Account {
	const equity = 1e11
	account := portfolio.Account{Cash: equity}
	for i, symbol := range f.held.Symbols {
		fen := int64(math.Floor(equity * f.held.Weights[i]))
		account.Holdings = append(account.Holdings, portfolio.Holding{Symbol: symbol, Shares: fen, Sellable: fen, Price: 1})
		account.Cash -= market.Fen(fen)
	}
	account.Holdings = slices.DeleteFunc(account.Holdings, func(h portfolio.Holding) bool { return h.Shares == 0 })
	return account
}

func printBias(funds []*fund) {
	fmt.Printf("Bias statistics (realised over predicted risk) on %d days\n", funds[0].activeBias.Days)
	fmt.Printf("%-22s %8s %16s %12s %9s\n", "", "index", "tracking error", "rebalances", "relaxed")
	for _, f := range funds {
		fmt.Printf("%-22s %8.2f %16.2f %12d %9d\n", f.name, f.indexBias.Statistic(), f.activeBias.Statistic(), f.solved, f.relaxed)
	}
}
