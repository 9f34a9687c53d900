package main

import (
	"github.com/spf13/cobra"

	"github.com/dailyalpha/dailyalpha/inference/ortlib"
	"github.com/dailyalpha/dailyalpha/trainer"
)

func init() { register((*app).setupCommand) }

func (a *app) setupCommand() *cobra.Command {
	var cuda, withTrainer bool
	var into string
	cmd := &cobra.Command{
		Use:   "setup",
		Short: "Put ONNX Runtime, and with --trainer the Python packages, in your cache",
		Long: "Download the pinned ONNX Runtime library with pip, check its hash, and keep it in your cache. It is safe to repeat.\n" +
			"A library that lies beside the binary, as in the archive, is checked and not downloaded again.",
		Example: "  dailyalpha setup\n  dailyalpha setup --trainer\n  dailyalpha setup --cuda --into /opt/dailyalpha",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			var library string
			if cuda = cuda || a.settings.Inference.Provider == "cuda"; into != "" {
				library, err = ortlib.Ship(cmd.Context(), cuda, into, cmd.ErrOrStderr())
			} else {
				library, err = ortlib.Install(cmd.Context(), cuda, cmd.ErrOrStderr())
			}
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
	cmd.Flags().StringVar(&into, "into", "", "put the library and its licence in this folder, such as the binary's, and not in the cache")
	return cmd
}
