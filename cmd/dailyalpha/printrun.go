package main

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/dailyalpha/dailyalpha/market/run"
)

const stocksShown = 10

// printRunLine says in one line what a run is, and in one more each way in which it is degraded.
func printRunLine(cmd *cobra.Command, r *run.Run) {
	starters := ""
	if slices.ContainsFunc(r.Models, func(m run.Model) bool { return m.Starter }) {
		starters = ", starter models"
	}
	say(cmd, "%s %s %s: %d stocks, coverage %.1f%%%s", r.AsOf.Format("2006-01-02 15:04"), r.Signal, r.Kind, len(r.Symbols), 100*r.Coverage, starters)
	for _, d := range r.Degraded {
		say(cmd, "  degraded, %s: %s", d.Reason, d.Detail)
	}
}

// printRun shows a run's best stocks with each model's score and weight.
func printRun(cmd *cobra.Command, r *run.Run) {
	header, weights := "rank\tsymbol\t"+r.Signal, "\tweight\t"
	for _, m := range r.Models {
		header += "\t" + m.Name
		weights += fmt.Sprintf("\t%.0f%%", 100*m.Weight)
	}
	lines := []string{header}
	for rank := 1; rank <= min(stocksShown, len(r.Symbols)); rank++ {
		s := slices.Index(r.Ranks, int32(rank))
		line := fmt.Sprintf("%d\t%s\t%.3f", rank, r.Symbols[s], r.Scores[s])
		for _, m := range r.Models {
			line += fmt.Sprintf("\t%.3f", r.ModelScores[m.Name][s])
		}
		lines = append(lines, line)
	}
	say(cmd, "")
	printTable(cmd, tabwriter.AlignRight, append(lines, weights))
}

// printTable aligns lines whose cells are parted by tabs.
func printTable(cmd *cobra.Command, alignment uint, lines []string) {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', alignment)
	_, _ = fmt.Fprintln(table, strings.Join(lines, "\t\n")+"\t") // memory does not fail
	_ = table.Flush()
	for line := range strings.Lines(text.String()) {
		say(cmd, "%s", strings.TrimRight(line, " \n"))
	}
}
