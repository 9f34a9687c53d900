package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dailyalpha/dailyalpha/features/label"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/store/tablefile"
)

// exportFlags choose among scores, features and labels.
type exportFlags struct {
	signals     []string
	asPublished bool
	set, label  string
}

// exportFlagUses says which export each of those flags belongs to.
var exportFlagUses = map[string]string{"signal": "scores", "as-published": "scores", "set": "features", "label": "labels"}

func init() { register((*app).exportCommand) }

func (a *app) exportCommand() *cobra.Command {
	var span dates
	var flags exportFlags
	var out string
	choices := append([]string{"scores", "targets", "features", "labels"}, dataset.AllNames()...)
	cmd := &cobra.Command{
		Use:       "export WHAT --out FILE",
		Short:     "Write scores, targets, features, labels or a dataset as .parquet or .csv",
		Long:      "Write part of the workspace to one file. WHAT is one of: " + strings.Join(choices, ", "),
		Example:   "  dailyalpha export scores --from 2020-01-01 --out scores.csv\n  dailyalpha export scores --signal gru --out gru.parquet",
		Args:      cobra.ExactArgs(1),
		ValidArgs: choices,
		RunE: func(cmd *cobra.Command, args []string) error {
			for flag, use := range exportFlagUses {
				if cmd.Flags().Changed(flag) && args[0] != use {
					return fmt.Errorf("--%s is for export %s", flag, use)
				}
			}
			export := &service.Export{Workspace: a.workspace, Settings: a.settings, From: span.from, To: cmp.Or(span.to, market.MaxDate)}
			rows, err := tablefile.Create(out, func(emit func(*dataset.Table) error) error {
				bar := a.newDayProgress("exporting days", span.to)
				defer bar.clear()
				export.Emit = func(t *dataset.Table) error {
					if t.Len() > 0 && t.IsDated() {
						bar.reached(t.Date(t.Len() - 1))
					}
					return emit(t)
				}
				return a.export(cmd.Context(), export, args[0], flags)
			})
			switch {
			case err != nil:
				return err
			case rows == 0 && len(export.Caveats) > 0:
				return fmt.Errorf("%s was not written: %s", out, export.Caveats[0])
			case rows == 0:
				return fmt.Errorf("the workspace has no such %s, so %s was not written", args[0], out)
			}
			for _, caveat := range export.Caveats {
				say(cmd, "%s", caveat)
			}
			say(cmd, "wrote %d rows to %s", rows, out)
			return nil
		},
	}
	span.addTo(cmd)
	cmd.Flags().StringVar(&out, "out", "", "the file to write")
	cobra.CheckErr(cmd.MarkFlagRequired("out"))
	cmd.Flags().StringSliceVar(&flags.signals, "signal", nil, "scores: a signal or a model (default: every signal)")
	cmd.Flags().BoolVar(&flags.asPublished, "as-published", false, "scores: what a desk had at the next open, and not the latest")
	cmd.Flags().StringVar(&flags.set, "set", "window30", "features: the feature set")
	cmd.Flags().StringVar(&flags.label, "label", label.Return10.Name, "labels: the label")
	return cmd
}

func (a *app) export(ctx context.Context, export *service.Export, what string, f exportFlags) error {
	switch what {
	case "scores":
		return export.Scores(ctx, f.signals, f.asPublished)
	case "targets":
		return export.Targets(ctx)
	case "features":
		set, err := a.sets.Named(f.set)
		if err != nil {
			return err
		}
		return export.Features(ctx, set)
	case "labels":
		of, err := label.Named(f.label)
		if err != nil {
			return err
		}
		return export.Labels(ctx, of)
	}
	schema, err := dataset.Named(what)
	if err != nil {
		return fmt.Errorf("%w; or export scores, targets, features or labels", err)
	}
	return export.Dataset(ctx, schema)
}
