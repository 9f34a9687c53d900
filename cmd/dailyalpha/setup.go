package main

import (
	"github.com/spf13/cobra"

	"github.com/dailyalpha/dailyalpha/inference/ortlib"
	"github.com/dailyalpha/dailyalpha/trainer"
)

func init() { register((*app).setupCommand) }

func (a *app) setupCommand() *cobra.Command {
	var cuda, withTrainer bool
	cmd := &cobra.Command{
		Use:     "setup",
		Short:   "Put ONNX Runtime, and with --trainer the Python packages, in your cache",
		Long:    "Download the pinned ONNX Runtime library with pip, check its hash, and keep it in your cache. It is safe to repeat.",
		Example: "  dailyalpha setup\n  dailyalpha setup --trainer",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			library, err := ortlib.Install(cmd.Context(), cuda || a.settings.Inference.Provider == "cuda", cmd.ErrOrStderr())
			if err != nil {
				return err
			}
			say(cmd, "ONNX Runtime %s: %s", ortlib.Version, library)
			if !withTrainer {
				return nil
			}
			python, err := trainer.Setup(cmd.Context(), cmd.ErrOrStderr())
			if err == nil {
				say(cmd, "trainer: %s", python)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&cuda, "cuda", false, "install the CUDA build")
	cmd.Flags().BoolVar(&withTrainer, "trainer", false, "also make the virtual environment that train needs")
	return cmd
}
