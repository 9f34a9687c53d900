package main

import (
	"github.com/spf13/cobra"

	"github.com/dailyalpha/dailyalpha/research/study"
)

func init() { register((*app).studyCommand) }

func (a *app) studyCommand() *cobra.Command {
	var request study.Request
	var span dates
	var output reportFlags
	cmd := &cobra.Command{
		Use:   "study --model MODEL --from DATE",
		Short: "Measure how much of a model's result is chance",
		Long: "Fit a model with many seeds, on samples of its training set and on shuffled labels, and test it on samples of the stocks\n" +
			"and dates. It also gives the seeds that an ensemble needs, each feature's importance, and the model's errors.\n" +
			"It adds no model to the workspace. A run that was stopped resumes when it is given again. It needs \"dailyalpha setup --trainer\".",
		Example: "  dailyalpha study --model logistic,xgboost,forest,dense --from 2019-01-01 --to 2020-12-31 --report study.html\n" +
			"  dailyalpha study --model forest18 --seeds 1 --from 2019-01-01 --json",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			setup, err := a.setup()
			if err != nil {
				return err
			}
			request.From, request.To = span.from, span.to
			bar := newProgress("")
			watcher := watcherOf(cmd, bar)
			watcher.Say = func(line string) { // standard output holds only the result
				bar.clear()
				cmd.PrintErrln(line)
			}
			result, err := study.Run(cmd.Context(), setup, request, watcher)
			if bar.clear(); err != nil {
				return err
			}
			return output.show(cmd, result.Report(), result)
		},
	}
	span.addTo(cmd)
	output.addTo(cmd)
	flags := cmd.Flags()
	flags.StringSliceVar(&request.Models, "model", nil, "a model to study")
	flags.IntVar(&request.Seeds, "seeds", 100, "how many seeds to fit, and how many samples of the training set")
	flags.IntVar(&request.RefitYears, "refit-years", 0, "fit a new version every so many years (default: the model's own refit_years)")
	flags.Var(dateFlag{&request.Since}, "since", "learn from no earlier day")
	flags.BoolVar(&request.Keep, "keep", false, "keep the examples and fits on disk, so that a later run with more seeds builds on them")
	return cmd
}
