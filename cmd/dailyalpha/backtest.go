package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/research/backtest"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/store/tablefile"
)

type backtestFlags struct {
	source       sourceFlags
	output       reportFlags
	grid         backtest.Grid
	capital      float64
	keepUnscored bool
	trades       string
}

func init() { register((*app).backtestCommand) }

func (a *app) backtestCommand() *cobra.Command {
	var f backtestFlags
	cmd := &cobra.Command{
		Use:   "backtest",
		Short: "Trade on scores through the history, under the market's rules and after costs",
		Long: "Trade on scores through the history, in whole shares at the next day's VWAP, under the market's rules and after costs.\n" +
			"Every strategy is run with every index and every turnover limit, in one pass.",
		Example: "  dailyalpha backtest --report backtest.html --trades trades.csv\n" +
			"  dailyalpha backtest --strategy weekly --index csi1000 --turnover 0.2,0.4,0.6\n" +
			"  dailyalpha backtest --scores mine.csv --strategy top100,top5 --json",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("capital") {
				a.settings.Portfolio.Capital = f.capital
			}
			result, err := a.backtestWithTrades(cmd, f)
			if err != nil {
				return err
			}
			return f.output.show(cmd, result.Report(), result)
		},
	}
	f.source.addTo(cmd)
	f.output.addTo(cmd)
	cmd.Flags().StringSliceVar(&f.grid.Strategies, "strategy", []string{"top100"}, "top100, top5, weekly, monthly, or a name under portfolio.strategies")
	cmd.Flags().StringSliceVar(&f.grid.Indices, "index", nil, "csi300, csi500, csi1000, cni2000, or a code in index_weights (default: the strategy's)")
	cmd.Flags().Float64SliceVar(&f.grid.Turnovers, "turnover", nil, "limits on a rebalance's purchases plus sales, such as 0.2,0.4 (default: the strategy's)")
	cmd.Flags().Float64Var(&f.capital, "capital", 0, "the cash to start with, in yuan (default: portfolio.capital)")
	cmd.Flags().BoolVar(&f.keepUnscored, "keep-unscored", false, "keep a holding that has no score, as published targets do, and not sell it first")
	cmd.Flags().StringVar(&f.trades, "trades", "", "write every order and corporate action to this .csv or .parquet file")
	return cmd
}

// backtestWithTrades runs inside the file's creation, so that a bad name is refused before the work.
func (a *app) backtestWithTrades(cmd *cobra.Command, f backtestFlags) (result *backtest.Result, err error) {
	if f.trades == "" {
		return a.backtest(cmd, f)
	}
	if err := spareScores("--trades", f.trades, f.source.File); err != nil {
		return nil, err
	}
	rows, err := tablefile.Create(f.trades, func(emit func(*dataset.Table) error) (err error) {
		if result, err = a.backtest(cmd, f); err != nil {
			return err
		}
		return result.EmitTrades(emit)
	})
	if err == nil && rows == 0 {
		result.Notes = append(result.Notes, fmt.Sprintf("there were no orders, so %s was not written", f.trades))
	}
	return result, err
}

func (a *app) backtest(cmd *cobra.Command, f backtestFlags) (*backtest.Result, error) {
	if len(f.grid.Strategies) == 0 {
		return nil, errors.New("--strategy must name at least one strategy")
	}
	if err := a.settings.Portfolio.Validate(); err != nil {
		return nil, err
	}
	variants, err := f.grid.Variants(a.settings.Portfolio)
	if err != nil {
		return nil, err
	}
	history, err := service.LoadHistory(a.workspace)
	if err != nil {
		return nil, err
	}
	if err := f.grid.CheckIndices(history); err != nil {
		return nil, err
	}
	set, err := a.loadScores(cmd, f.source)
	if err != nil {
		return nil, err
	}
	bar := newProgress("backtesting")
	defer bar.clear()
	return backtest.Backtest{
		Settings: a.settings, Scores: set, Variants: variants, To: f.source.to, KeepUnscored: f.keepUnscored, Progress: bar.report,
	}.Run(cmd.Context(), history)
}
