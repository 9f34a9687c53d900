package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/research/evaluate"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/store/tablefile"
)

func init() { register((*app).evaluateCommand) }

func (a *app) evaluateCommand() *cobra.Command {
	var source sourceFlags
	var output reportFlags
	var options evaluate.Options
	var daily string
	cmd := &cobra.Command{
		Use:   "evaluate",
		Short: "Measure how well a signal, a model, a formula or your own scores predicted returns",
		Long: "Measure RankIC, ICIR, group returns, turnover and more: by year, by index, and before and after neutralising.\n" +
			"Days of a signal that have no stored final are scored in memory, and not published.\n" +
			"Without --from it goes back a year, or to the first stored final or the file's first date.",
		Example: "  dailyalpha evaluate --signal alpha10 --from 2017-01-01 --to 2020-12-31 --report alpha10.html\n" +
			"  dailyalpha evaluate --formula '-Mean($turnover, 20)' --every 5\n" +
			"  dailyalpha evaluate --scores mine.csv --label return20 --json",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !cmd.Flags().Changed("styles") {
				options.Styles = output.page != "" && !options.Brief
			}
			if source.every < 1 {
				return fmt.Errorf("--every is %d, and must be at least 1", source.every)
			}
			if err := cmp.Or(options.Check(), checkDaily(daily, source.File)); err != nil {
				return err
			}
			set, err := a.loadScores(cmd, source)
			if err != nil {
				return err
			}
			history, err := service.LoadHistory(a.workspace)
			if err != nil {
				return err
			}
			bar := newProgress("evaluating")
			options.Universe, options.Progress = a.settings.Universe, bar.report
			result, err := evaluate.Run(cmd.Context(), history, set, options)
			if bar.clear(); err != nil {
				return err
			}
			if err = output.show(cmd, result.Report(), result); err == nil && daily != "" {
				_, err = tablefile.Create(daily, func(emit func(*dataset.Table) error) error { return emit(result.Daily()) })
			}
			return err
		},
	}
	source.addTo(cmd)
	output.addTo(cmd)
	cmd.Flags().StringVar(&options.Label, "label", "", "the label to measure against (default: the signal's own, else return10)")
	cmd.Flags().IntVar(&options.Groups, "groups", 10, "how many groups to cut each day into, up to 20")
	cmd.Flags().IntVar(&source.every, "every", 1, "use only every so many-th day")
	cmd.Flags().BoolVar(&options.Brief, "brief", false, "only ICs, groups and years")
	cmd.Flags().BoolVar(&options.Styles, "styles", false, "also measure style exposures, which takes longer (default: with --report)")
	cmd.Flags().StringVar(&daily, "daily", "", "also write each day's IC, group returns and turnover to this .csv or .parquet file")
	return cmd
}

// checkDaily refuses, before any work, a file that cannot be written or that is the input.
func checkDaily(path, input string) error {
	if path == "" {
		return nil
	}
	if err := spareScores("--daily", path, input); err != nil {
		return err
	}
	_, err := tablefile.Create(path, func(func(*dataset.Table) error) error { return nil })
	return err
}
