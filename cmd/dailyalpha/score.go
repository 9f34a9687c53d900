package main

import (
	"github.com/spf13/cobra"

	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/market/target"
	"github.com/dailyalpha/dailyalpha/service"
)

func init() { register((*app).scoreCommand) }

func (a *app) scoreCommand() *cobra.Command {
	var span dates
	var signals []string
	cmd := &cobra.Command{
		Use:   "score",
		Short: "Score days that have ended: by default the latest, for every signal",
		Long: "Score days that have ended, store the runs in the workspace, and send them to the sinks of the settings.\n" +
			"A run that is unchanged is not published again. The accounts of the setting targets get theirs with each final.",
		Example: "  dailyalpha score\n  dailyalpha score --from 2020-01-01 --to 2020-12-31 --signal alpha10",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			setup, err := a.setup()
			if err != nil {
				return err
			}
			servers, err := a.connect(cmd.Context(), false)
			if err != nil {
				return err
			}
			defer servers.close()
			var latest []*run.Run
			bar, early := newProgress("scoring days"), map[string]bool{}
			defer bar.clear()
			err = service.Batch{
				Setup: setup, Sinks: servers.sinks, From: span.from, To: span.to, Signals: signals, Progress: bar.report,
				TooEarly: func(signal string, why error) {
					if !early[signal] {
						early[signal] = true
						bar.clear()
						say(cmd, "%s is left out until it can be scored: %v", signal, why)
					}
				},
				Targets: service.BatchTargets{Sinks: servers.targets, Committed: func(p target.Publication) { printTargets(cmd, p) }},
				Committed: func(runs []*run.Run) {
					bar.clear()
					for _, r := range runs {
						printRunLine(cmd, r)
					}
					latest = runs
				},
			}.Run(cmd.Context())
			if err == nil && latest[0].Date == latest[len(latest)-1].Date && span.from == span.to {
				printRun(cmd, latest[0])
			}
			return err
		},
	}
	span.addTo(cmd)
	cmd.Flags().StringSliceVar(&signals, "signal", nil, "a signal or a model to score (default: every signal and shadow model)")
	return cmd
}
