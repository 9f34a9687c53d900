package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dailyalpha/dailyalpha/inference/catalog"
	"github.com/dailyalpha/dailyalpha/market"
)

// shadowMark stands in the place of the signals of a model that is in none.
const shadowMark = "(shadow)"

func init() { register((*app).modelsCommand) }

func (a *app) modelsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "models",
		Short:   "List, add and retire versions of the models",
		Example: "  dailyalpha models\n  dailyalpha models add bundles/gru\n  dailyalpha models retire gru 2021-01-04",
		Args:    cobra.NoArgs,
		RunE:    a.listModels,
	}
	cmd.AddCommand(
		&cobra.Command{Use: "list", Short: "List every version", Example: "  dailyalpha models list", Args: cobra.NoArgs, RunE: a.listModels},
		a.addModelCommand(),
		&cobra.Command{
			Use: "retire MODEL FIRST-DATE", Short: "Set a version aside, so that the one before it serves again",
			Example: "  dailyalpha models retire gru 2021-01-04", Args: cobra.ExactArgs(2), RunE: a.retireModel,
		},
	)
	return cmd
}

func (a *app) listModels(cmd *cobra.Command, _ []string) error {
	models, err := catalog.Read(a.workspace.ModelsDir())
	if err != nil {
		return err
	}
	lines := []string{"model\tvalid from\tsource\tsignals\tseeds\tvalidation RankIC\tbundle"}
	var damage error
	for _, v := range models.Versions() {
		source := "workspace"
		if v.Starter {
			source = "starter"
		} else if v.Retired {
			source = "retired"
		}
		line := fmt.Sprintf("%s\t%s\t%s\t%s\t", v.Model, v.FirstDate, source, a.signalsWith(v))
		b, err := v.Open()
		if err == nil {
			err = b.Verify()
		}
		if err != nil {
			if lines = append(lines, line+"\t\tdamaged"); !v.Retired {
				damage = cmp.Or(damage, err)
			}
			continue
		}
		var rankIC float64
		for _, seed := range b.Seeds {
			rankIC += seed.ValidationRankIC / float64(len(b.Seeds))
		}
		validation := fmt.Sprintf("%.1f%%", 100*rankIC)
		if b.Training.ValidationTo == 0 { // it was validated elsewhere, or not at all
			validation = "-"
		}
		lines = append(lines, line+fmt.Sprintf("%d\t%s\t%s", len(b.Seeds), validation, b.Hash))
	}
	printTable(cmd, 0, lines)
	return damage
}

func (a *app) signalsWith(v catalog.Version) string {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(a.settings.Signals)), func(name string) bool {
		return !slices.Contains(a.settings.Signals[name].Models, v.Model)
	})
	if len(names) == 0 && !v.Starter && !v.Retired {
		return shadowMark
	}
	return strings.Join(names, ",")
}

func (a *app) retireModel(cmd *cobra.Command, args []string) error {
	firstDate, err := market.ParseDate(args[1])
	if err == nil {
		err = catalog.Retire(a.workspace.ModelsDir(), args[0], firstDate)
	}
	if err == nil {
		say(cmd, "%s: retired the version valid from %s; a live engine lets go of it when its next day opens", args[0], firstDate)
	}
	return err
}
