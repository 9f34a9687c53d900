package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dailyalpha/dailyalpha/features/label"
	"github.com/dailyalpha/dailyalpha/inference/catalog"
	"github.com/dailyalpha/dailyalpha/service"
)

// What an ONNX file needs beside it. The label has no default, since a shorter one than the true would let a model
// score days that it has seen.
var (
	neededWithGraph  = []string{"features", "label", "trained-to", "reference"}
	allowedWithGraph = append([]string{"name", "first-date"}, neededWithGraph...)
)

func (a *app) addModelCommand() *cobra.Command {
	var own service.OwnModel
	var sets []string
	var labelName string
	cmd := &cobra.Command{
		Use:   "add FILE.onnx|FOLDER",
		Short: "Check your own ONNX file, or a bundle, and copy it into the workspace",
		Long: "Add your own ONNX file as a model. The engine computes the features of the reference's rows, and refuses the\n" +
			"file unless it gets your outputs within 1e-4. The model scores only days that its labels have not seen.\n" +
			"A folder is a bundle, as train writes them, and takes no flags.",
		Example: "  dailyalpha models add mine.onnx --features window30 --label return10 --trained-to 2019-12-13 --reference reference.csv\n" +
			"  dailyalpha models add bundles/gru",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			info, err := os.Stat(args[0])
			if err != nil {
				return err
			}
			if info.IsDir() {
				return a.addBundle(cmd, args[0])
			}
			if lacking := slices.DeleteFunc(slices.Clone(neededWithGraph), cmd.Flags().Changed); len(lacking) > 0 {
				return fmt.Errorf(`an ONNX file needs --%s; see "dailyalpha models add --help"`, strings.Join(lacking, ", --"))
			}
			own.Graph, own.Name = args[0], cmp.Or(own.Name, strings.TrimSuffix(info.Name(), filepath.Ext(info.Name())))
			return a.addOwnModel(cmd, own, sets, labelName)
		},
	}
	cmd.Flags().StringSliceVar(&sets, "features", nil, "the feature set of each of the graph's inputs, in their order")
	cmd.Flags().StringVar(&labelName, "label", "", "the label that it was trained on, such as "+label.Return10.Name)
	cmd.Flags().Var(dateFlag{&own.TrainedTo}, "trained-to", "the last date of any row that it was trained, validated or chosen on")
	cmd.Flags().StringVar(&own.Reference, "reference", "", "a .csv or .parquet of date, symbol and score: your framework's outputs for a day or two")
	cmd.Flags().StringVar(&own.Name, "name", "", "the model's name (default: the file's)")
	cmd.Flags().Var(dateFlag{&own.FirstDate}, "first-date", "a later first date to score than the earliest that is safe")
	return cmd
}

func (a *app) addBundle(cmd *cobra.Command, dir string) error {
	if i := slices.IndexFunc(allowedWithGraph, cmd.Flags().Changed); i >= 0 {
		return fmt.Errorf("--%s is for an ONNX file, and %s is a folder", allowedWithGraph[i], dir)
	}
	setup, err := a.setup()
	if err != nil {
		return err
	}
	v, err := setup.AddBundle(dir)
	if err == nil {
		say(cmd, "%s: added the version valid from %s", v.Model, v.FirstDate)
	}
	return err
}

func (a *app) addOwnModel(cmd *cobra.Command, own service.OwnModel, sets []string, labelName string) (err error) {
	for _, name := range sets {
		set, err := a.sets.Named(name)
		if err != nil {
			return err
		}
		own.Sets = append(own.Sets, set)
	}
	if own.Label, err = label.Named(labelName); err != nil {
		return err
	}
	if own.Setup, err = a.setup(); err != nil {
		return err
	}
	w, err := own.Add(cmd.Context())
	if err != nil {
		return err
	}
	say(cmd, "%s: the engine matches %d reference rows within %.1e", w.Model, w.Rows, w.Gap)
	if w.StocksInteract {
		say(cmd, "%s: its stocks interact, so each day runs as one batch", w.Model)
	} else {
		say(cmd, "%s: its stocks are independent", w.Model)
	}
	say(cmd, "%s: its last label was known on %s; added the version valid from %s", w.Model, w.Training.LabelsKnownOn, w.FirstDate)
	if signals := a.signalsWith(catalog.Version{Model: w.Model}); signals == shadowMark {
		say(cmd, "%s: it is scored as a shadow until a signal of the settings lists it", w.Model)
	} else {
		say(cmd, "%s: from then it votes in %s", w.Model, signals)
	}
	return nil
}
