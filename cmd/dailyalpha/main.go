// Command dailyalpha turns A-share market data into daily stock scores.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/store"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	err := newRoot().ExecuteContext(ctx)
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "dailyalpha:", err)
		os.Exit(1)
	}
}

// app is what every command starts from.
type app struct {
	dir       string
	settings  config.Settings
	workspace *store.Workspace
}

func newRoot() *cobra.Command {
	a := &app{}
	root := &cobra.Command{
		Use:           "dailyalpha",
		Short:         "Score China's A-shares every day, in batch and live",
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(*cobra.Command, []string) (err error) {
			a.workspace = store.Open(a.dir)
			a.settings, err = config.Load(a.dir)
			return err
		},
	}
	root.PersistentFlags().StringVar(&a.dir, "dir", ".", "the workspace, which may hold a "+config.FileName)
	root.AddCommand(a.importCommand(), a.trainCommand())
	return root
}

// say prints a line of a command's result.
func say(cmd *cobra.Command, format string, args ...any) {
	_, _ = fmt.Fprintf(cmd.OutOrStdout(), format+"\n", args...)
}
