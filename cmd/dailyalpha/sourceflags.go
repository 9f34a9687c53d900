package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/research/scores"
)

// sourceFlags say which scores a research command works on, and of which dates.
type sourceFlags struct {
	scores.Source
	dates
	every int // for a command that adds a flag for it
}

func (f *sourceFlags) addTo(cmd *cobra.Command) {
	f.dates.addTo(cmd)
	cmd.Flags().StringVar(&f.Signal, "signal", "", "a signal or a model (default "+config.DefaultSignal+"); with --scores, one of the file's signals")
	cmd.Flags().StringVar(&f.Formula, "formula", "", "a formula whose value is the score")
	cmd.Flags().StringVar(&f.File, "scores", "", "a .csv or .parquet file of date, symbol and score")
	cmd.Flags().StringVar(&f.Column, "column", "", "the file's name for its score column")
}

// loadScores returns the chosen scores. Days of a signal that have no stored final are scored in memory.
func (a *app) loadScores(cmd *cobra.Command, f sourceFlags) (*scores.Set, error) {
	bar := newProgress("scoring")
	defer bar.clear()
	return scores.Loader{
		Workspace: a.workspace, Settings: a.settings, Start: a.setup, From: f.from, To: f.to, Every: f.every, Progress: bar.report,
	}.Open(cmd.Context(), f.Source)
}

// spareScores refuses an output that is the file of scores being read.
func spareScores(flag, output, scoresFile string) error {
	read, _ := os.Stat(scoresFile)
	if written, _ := os.Stat(output); os.SameFile(read, written) {
		return fmt.Errorf("%s %s would overwrite the scores; choose another name", flag, output)
	}
	return nil
}
