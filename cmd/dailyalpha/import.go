package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/ingest"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/service"
)

func init() { register((*app).importCommand) }

func (a *app) importCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "import DATASET PATH...",
		Short: "Add CSV or Parquet files, or folders of them, to the workspace",
		Long: "Add CSV or Parquet files, or folders of them, to the workspace. It is safe to repeat.\n" +
			"A bad record is refused with its reason and the rest go on.\n\nDatasets: " + strings.Join(dataset.AllNames(), ", "),
		Example:   "  dailyalpha import daily_bars bars/\n  dailyalpha import securities securities.csv",
		Args:      cobra.MinimumNArgs(2),
		ValidArgs: dataset.AllNames(),
		RunE: func(cmd *cobra.Command, args []string) error {
			schema, err := dataset.Named(args[0])
			if err != nil {
				return err
			}
			files, skipped, err := ingest.Files(args[1:])
			if err != nil {
				return err
			}
			reader := ingest.FileReader{Schema: schema, Names: a.settings.Import.Columns[schema.Name], Today: market.DateOf(time.Now())}
			report, err := service.Import(cmd.Context(), a.workspace, reader, files)
			if err != nil {
				return err
			}
			printImport(cmd, schema, report)
			if len(skipped) > 0 {
				say(cmd, "skipped %d files that are not CSV or Parquet, such as %s", len(skipped), skipped[0])
			}
			if a.settings.Live.FinalFrom != config.MinuteBars || schema != dataset.MinuteBars && schema != dataset.DailyStatus {
				return nil
			}
			folded, err := service.FoldMinutes(cmd.Context(), a.workspace, report.First, report.Last)
			if err == nil {
				say(cmd, "daily_bars: summed %d from minute bars", folded)
			}
			return err
		},
	}
}

func printImport(cmd *cobra.Command, schema *dataset.Schema, report service.ImportReport) {
	span, outcome := "", "the workspace had them all"
	if report.First != 0 {
		span = fmt.Sprintf(" from %s to %s", report.First, report.Last)
	}
	if report.Changed {
		outcome = fmt.Sprintf("%d new", report.New)
		if repeated := report.Accepted - report.New; repeated > 0 {
			outcome += fmt.Sprintf(", %d with a key seen before", repeated)
		}
	}
	say(cmd, "%s: took %d records%s; %s", schema.Name, report.Accepted, span, outcome)
	for _, reason := range slices.Sorted(maps.Keys(report.Refused)) {
		say(cmd, "refused %d: %s", report.Refused[reason], reason)
	}
	for _, example := range report.Examples {
		say(cmd, "  %s", example)
	}
	if len(report.Ignored) > 0 {
		say(cmd, "ignored columns: %q", report.Ignored)
	}
}
