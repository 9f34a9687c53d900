package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/service"
)

func init() { register((*app).explainCommand) }

func (a *app) explainCommand() *cobra.Command {
	var day market.Date
	var signal string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "explain SYMBOL",
		Short: "Show each model's part in a stock's score, or why it has none",
		Long: "Take apart a stock's score in a stored final. A model's part is its own z-score times its weight, over the\n" +
			"deviation of the vote. The parts and what neutralising changed add up to the score.",
		Example: "  dailyalpha explain 600000.SH\n  dailyalpha explain 600000.SH --date 2020-06-01 --signal alpha10 --json",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			symbol, err := market.ParseSymbol(args[0])
			if err != nil {
				return err
			}
			e, err := service.Explain(a.workspace, a.settings.Universe, signal, day, symbol)
			if err != nil {
				return err
			}
			if asJSON {
				return json.NewEncoder(cmd.OutOrStdout()).Encode(e)
			}
			printExplanation(cmd, e)
			return nil
		},
	}
	cmd.Flags().Var(dateFlag{&day}, "date", "the trading day (default: the last that was scored)")
	cmd.Flags().StringVar(&signal, "signal", config.DefaultSignal, "a signal, or a model that was scored alone")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func printExplanation(cmd *cobra.Command, e service.Explanation) {
	if e.Breakdown == nil {
		say(cmd, "%s has no %s score on %s: %s", e.Symbol, e.Signal, e.Date, strings.Join(e.Unscored, "; "))
	} else {
		say(cmd, "%s on %s: %s is %.3f, rank %d of %d\n", e.Symbol, e.Date, e.Signal, e.Score, e.Rank, e.Of)
		printParts(cmd, e.Breakdown)
		say(cmd, "\nspread between seeds: %.3f", e.Spread)
		if e.Deviation != nil {
			say(cmd, "predicted deviation: %.4g", *e.Deviation)
		}
	}
	for _, d := range e.Degraded {
		say(cmd, "degraded, %s: %s", d.Reason, d.Detail)
	}
}

func printParts(cmd *cobra.Command, b *run.Breakdown) {
	hasICs := slices.ContainsFunc(b.Parts, func(p run.Part) bool { return p.ICs > 0 })
	lines := []string{"model\tversion\tICIR\tweight\town score\tpart"}
	for _, p := range b.Parts {
		version, icir := p.Version.String(), "-"
		if p.Starter {
			version = "starter " + version
		}
		if hasICs {
			icir = fmt.Sprintf("%.2f", p.ICIR)
		}
		lines = append(lines, fmt.Sprintf("%s\t%s\t%s\t%.1f%%\t%.3f\t%+.3f", p.Name, version, icir, 100*p.Weight, p.Score, p.Part))
	}
	if b.Neutralising != 0 {
		lines = append(lines, fmt.Sprintf("neutralising\t\t\t\t\t%+.3f", b.Neutralising))
	}
	printTable(cmd, tabwriter.AlignRight, append(lines, fmt.Sprintf("score\t\t\t\t\t%+.3f", b.Score)))
}
