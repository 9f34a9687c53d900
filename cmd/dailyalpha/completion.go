package main

import (
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features/sets"
	"github.com/dailyalpha/dailyalpha/inference/catalog"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

var completionExamples = map[string]string{
	"bash":       "  source <(dailyalpha completion bash)",
	"zsh":        "  source <(dailyalpha completion zsh)",
	"fish":       "  dailyalpha completion fish | source",
	"powershell": "  dailyalpha completion powershell | Out-String | Invoke-Expression",
}

// addCompletion adds the completion command, and tells every command's flags which names they take.
func (a *app) addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"})
	completion.Example, completion.PersistentPreRun = completionExamples["bash"], withoutSettings
	for _, shell := range completion.Commands() {
		shell.Example = completionExamples[shell.Name()]
	}
	cobra.CheckErr(root.MarkPersistentFlagDirname("dir"))
	for _, cmd := range withSubcommands(root) {
		for flag, names := range a.namesByFlag(cmd) {
			if cmd.Flags().Lookup(flag) != nil {
				cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, a.complete(func([]string) []string { return names() })))
			}
		}
	}
	retire, _, _ := root.Find([]string{"models", "retire"})
	retire.ValidArgsFunction = a.complete(a.retirable)
}

func withSubcommands(cmd *cobra.Command) []*cobra.Command {
	all := []*cobra.Command{cmd}
	for _, below := range cmd.Commands() {
		all = append(all, withSubcommands(below)...)
	}
	return all
}

func (a *app) namesByFlag(cmd *cobra.Command) map[string]func() []string {
	setNames := func() []string { return a.sets.Names() }
	return map[string]func() []string{
		"dataset": dataset.AllNames, "set": setNames, "features": setNames,
		"strategy": func() []string { return slices.Collect(maps.Keys(a.settings.Portfolio.Strategies)) },
		"model":    func() []string { return slices.Collect(maps.Keys(a.settings.Train.Models)) },
		"signal": func() []string {
			names := slices.Collect(maps.Keys(a.settings.Signals))
			if cmd.Name() != "train" { // elsewhere a model can stand for a signal
				for _, v := range a.versionsInUse() {
					names = append(names, v.Model)
				}
			}
			return names
		},
	}
}

// complete offers the names that continue what has been typed, which may be a list with commas.
func (a *app) complete(names func(args []string) []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, typed string) (offers []string, _ cobra.ShellCompDirective) {
		if a.load() != nil { // a shell has nowhere to show the error
			a.settings, a.sets = config.Default(), &sets.Catalog{}
		}
		listed := typed[:strings.LastIndexByte(typed, ',')+1]
		for _, name := range slices.Compact(slices.Sorted(slices.Values(names(args)))) {
			if strings.HasPrefix(listed+name, typed) {
				offers = append(offers, listed+name)
			}
		}
		return offers, cobra.ShellCompDirectiveNoFileComp
	}
}

func (a *app) versionsInUse() []catalog.Version {
	models, err := catalog.Read(a.workspace.ModelsDir())
	if err != nil {
		return nil
	}
	return slices.DeleteFunc(models.Versions(), func(v catalog.Version) bool { return v.Retired })
}

// retirable returns the workspace's own models, or after one of them its first dates.
func (a *app) retirable(args []string) (names []string) {
	for _, v := range a.versionsInUse() {
		switch {
		case v.Starter:
		case len(args) == 0:
			names = append(names, v.Model)
		case len(args) == 1 && args[0] == v.Model:
			names = append(names, v.FirstDate.String())
		}
	}
	return names
}
