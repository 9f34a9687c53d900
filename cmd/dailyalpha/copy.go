package main

import (
	"github.com/spf13/cobra"

	"github.com/dailyalpha/dailyalpha/service"
)

func init() { register((*app).copyCommand) }

func (a *app) copyCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "copy FOLDER",
		Short: "Make a new workspace of this one's data and models, even while serve runs",
		Long: "Copy the data, as one commit left it, and the models in use into a new folder, which appears whole or not at all.\n" +
			"Settings, runs and Kafka offsets stay behind, so the copy can serve a standby, research or a job on another machine.",
		Example: "  dailyalpha --dir desk copy standby",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			bar := newProgress("copying files")
			err := service.CopyWorkspace(cmd.Context(), a.workspace, args[0], bar.report)
			if bar.clear(); err == nil {
				say(cmd, "copied the data and models to %s; it has no settings or features.yaml yet", args[0])
			}
			return err
		},
	}
}
