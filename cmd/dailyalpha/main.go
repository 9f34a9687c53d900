// Command dailyalpha turns A-share market data into daily stock scores.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"reflect"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/engine"
	"github.com/dailyalpha/dailyalpha/features/sets"
	"github.com/dailyalpha/dailyalpha/research/train"
	"github.com/dailyalpha/dailyalpha/service"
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
	sets      *sets.Catalog
	workspace *store.Workspace
}

var commands []func(*app) *cobra.Command

// register is how each command's file adds it.
func register(command func(*app) *cobra.Command) { commands = append(commands, command) }

func newRoot() *cobra.Command {
	a := &app{}
	root := &cobra.Command{
		Use:           "dailyalpha",
		Short:         "Score China's A-shares every day, in batch and live",
		Example:       "  dailyalpha demo\n  dailyalpha --dir desk import daily_bars bars/\n  dailyalpha --dir desk score",
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Name() == cobra.ShellCompRequestCmd { // its flags are not parsed yet
				return nil
			}
			return a.load()
		},
	}
	root.PersistentFlags().StringVar(&a.dir, "dir", ".", "the workspace, which may hold a "+config.FileName)
	for _, command := range commands {
		root.AddCommand(command(a))
	}
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Example, help.PersistentPreRun = "  dailyalpha help models add", withoutSettings
	a.addCompletion(root)
	return root
}

// withoutSettings is the PersistentPreRun of a command that must work even if the settings are broken.
func withoutSettings(*cobra.Command, []string) {}

func (a *app) load() (err error) {
	a.workspace = store.Open(a.dir)
	if a.settings, err = config.Load(a.dir); err != nil {
		return err
	}
	if a.sets, err = sets.Load(a.dir, a.settings.Features); err != nil {
		return err
	}
	return a.checkSettings()
}

// checkSettings checks the names that the config package cannot know, so that any command notices a mistyped one.
func (a *app) checkSettings() error {
	_, err := engine.Signals(a.settings)
	// The built-in recipes are sound, and checking them would compile every feature set.
	if usual := config.Default(); !reflect.DeepEqual(a.settings.Train, usual.Train) || !reflect.DeepEqual(a.settings.Features, usual.Features) {
		err = cmp.Or(err, train.Check(a.settings.Train, a.sets.Named))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", filepath.Join(a.dir, config.FileName), err)
	}
	return nil
}

// setup starts ONNX Runtime for a command that scores.
func (a *app) setup() (service.Setup, error) {
	runtime, err := service.NewRuntime(a.settings.Inference)
	return service.Setup{Workspace: a.workspace, Settings: a.settings, SetNamed: a.sets.Named, Runtime: runtime}, err
}

// say prints a line of a command's result.
func say(cmd *cobra.Command, format string, args ...any) {
	_, _ = fmt.Fprintf(cmd.OutOrStdout(), format+"\n", args...)
}
