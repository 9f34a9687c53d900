package main

import (
	"github.com/spf13/cobra"

	"github.com/dailyalpha/dailyalpha/research/train"
)

func init() { register((*app).trainCommand) }

func (a *app) trainCommand() *cobra.Command {
	var request train.Request
	var span dates
	var fold, seed int
	cmd := &cobra.Command{
		Use:   "train",
		Short: "Fit new versions of the models on the workspace's history",
		Long: "Fit new versions of the models on the workspace's history, and add them to it. Without dates it fits what is due.\n" +
			"With --from it walks forward, fitting all the versions that score those dates, each on labels known before its first date.\n" +
			"A run that was stopped resumes when it is given again. It needs \"dailyalpha setup --trainer\".",
		Example: "  dailyalpha train\n  dailyalpha train --signal alpha10 --from 2017-01-01 --to 2020-12-31\n" +
			"  dailyalpha train --model gru --from 2017-01-01 --fold 2 --seed 0\n  dailyalpha train --model gru --first-date 2019-01-02",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			setup, err := a.setup()
			if err != nil {
				return err
			}
			request.From, request.To = span.from, span.to
			if cmd.Flags().Changed("fold") {
				request.Fold = &fold
			}
			if cmd.Flags().Changed("seed") {
				request.Seed = &seed
			}
			bar := newProgress("")
			defer bar.clear()
			return train.Run(cmd.Context(), setup, request, watcherOf(cmd, bar))
		},
	}
	span.addTo(cmd)
	flags := cmd.Flags()
	flags.StringSliceVar(&request.Models, "model", nil, "a model to train (default: those of every signal, and your own)")
	flags.StringSliceVar(&request.Signals, "signal", nil, "a signal whose models to train")
	flags.Var(dateFlag{&request.FirstDate}, "first-date", "fit one version, which may score from this date")
	flags.Var(dateFlag{&request.Since}, "since", "learn from no earlier day")
	flags.IntVar(&fold, "fold", 0, "fit only this version of the walk, counted from 0")
	flags.IntVar(&seed, "seed", 0, "fit only this seed, counted from 0; the run that fits the last adds the version")
	flags.BoolVar(&request.Keep, "keep", false, "keep the examples and fits on disk, which speeds up the next run")
	return cmd
}

// watcherOf shows how fitting goes, in lines of output above a bar.
func watcherOf(cmd *cobra.Command, bar progress) train.Watcher {
	return train.Watcher{
		Say: func(line string) {
			bar.clear()
			say(cmd, "%s", line)
		},
		Progress: func(doing string, done, total int) {
			bar.bar.Describe(doing)
			bar.report(done, total)
		},
	}
}
