package main

import (
	"github.com/spf13/cobra"

	"github.com/dailyalpha/dailyalpha/research/train"
)

func init() { register((*app).trainCommand) }

func (a *app) trainCommand() *cobra.Command {
	var request train.Request
	cmd := &cobra.Command{
		Use:   "train",
		Short: "Fit new versions of the models on the workspace's history",
		Long: "Fit new versions of the models on the workspace's history, and add them to it.\n" +
			"Only labels known before --first-date are used. It needs \"dailyalpha setup --trainer\".",
		Example: "  dailyalpha train\n  dailyalpha train --model gru --first-date 2019-01-02",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			setup, err := a.setup()
			if err != nil {
				return err
			}
			t := &train.Trainer{Setup: setup, Progress: cmd.OutOrStdout()}
			return t.Run(cmd.Context(), request)
		},
	}
	cmd.Flags().StringSliceVar(&request.Models, "model", nil, "a model to train (default: all under train.models)")
	cmd.Flags().Var(dateFlag{&request.FirstDate}, "first-date", "the first date that the new versions may score (default: the day after the history)")
	cmd.Flags().Var(dateFlag{&request.From}, "from", "use no earlier bars")
	return cmd
}
