package main

import (
	"context"
	"errors"
	"fmt"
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

type importFlags struct {
	encoding, query  string
	dryRun, asTraded bool
}

func (a *app) importCommand() *cobra.Command {
	var flags importFlags
	cmd := &cobra.Command{
		Use:   "import DATASET {PATH... | --query SQL}",
		Short: "Add files, folders of them or a ClickHouse query to the workspace",
		Long: "Add CSV, gz, Parquet or Arrow files, folders of them, or a ClickHouse query to the workspace.\n" +
			"It knows the columns and units of Tushare, BaoStock, AKShare, JoinQuant, Wind, TongDaXin and NetEase.\n" +
			"A bad record is refused with its reason and the rest go on. It is safe to repeat, and a failure changes nothing.\n\n" +
			"Datasets: " + strings.Join(dataset.AllNames(), ", "),
		Example: "  dailyalpha import daily_bars bars/ --dry-run\n  dailyalpha import names namechange.csv --encoding gbk\n" +
			"  dailyalpha import daily_bars --query 'SELECT * FROM market.daily'",
		Args:      cobra.MinimumNArgs(1),
		ValidArgs: dataset.AllNames(),
		RunE:      func(cmd *cobra.Command, args []string) error { return a.runImport(cmd, args[0], args[1:], flags) },
	}
	cmd.Flags().StringVar(&flags.encoding, "encoding", "", "of text without a byte-order mark, such as gbk; by default the vendor's, or UTF-8")
	cmd.Flags().StringVar(&flags.query, "query", "", "a SELECT to run on the ClickHouse of the settings, in place of files")
	cmd.Flags().BoolVar(&flags.dryRun, "dry-run", false, "print what is understood and refused, and store nothing")
	cmd.Flags().BoolVar(&flags.asTraded, "as-traded", false, "vouch that prices are not adjusted and volumes are in shares, where the bars cannot show it")
	return cmd
}

func (a *app) runImport(cmd *cobra.Command, name string, paths []string, flags importFlags) error {
	schema, err := dataset.Named(name)
	if err != nil {
		return err
	}
	sources, skipped, err := a.importSources(schema, paths, flags)
	if err != nil {
		return err
	}
	bar := newProgress("importing " + schema.Name)
	work := service.Import{Schema: schema, Sources: sources, DryRun: flags.dryRun, AsTraded: flags.asTraded, Progress: bar.report}
	report, err := work.Run(cmd.Context(), a.workspace)
	bar.clear()
	printReading(cmd, report)
	if len(skipped) > 0 {
		say(cmd, "skipped %d files of other kinds, such as %s", len(skipped), skipped[0])
	}
	if err != nil {
		return err
	}
	printOutcome(cmd, schema, report, flags.dryRun)
	if flags.dryRun || a.settings.Live.FinalFrom != config.MinuteBars || schema != dataset.MinuteBars && schema != dataset.DailyStatus {
		return nil
	}
	folded, err := service.FoldMinutes(cmd.Context(), a.workspace, report.First, report.Last)
	if err == nil {
		say(cmd, "daily_bars: summed %d from minute bars", folded)
	}
	return err
}

func (a *app) importSources(schema *dataset.Schema, paths []string, flags importFlags) (sources []service.ImportSource, skipped []string, err error) {
	if (len(paths) == 0) == (flags.query == "") {
		return nil, nil, errors.New("name the files or folders to import, or give --query; not both")
	}
	settings := a.settings.Import
	reader := ingest.FileReader{
		Schema: schema, Names: settings.Columns[schema.Name], Units: settings.Units[schema.Name],
		Today: market.DateOf(time.Now()), AsTraded: flags.asTraded,
	}
	if flags.encoding != "" {
		if reader.Encoding, err = ingest.EncodingNamed(flags.encoding); err != nil {
			return nil, nil, fmt.Errorf("--encoding: %w", err)
		}
	}
	if flags.query != "" {
		return []service.ImportSource{{Name: "query", Read: func(ctx context.Context, each func(ingest.Chunk) error) (ingest.Reading, error) {
			return reader.ReadQuery(ctx, a.settings.ClickHouse, flags.query, each)
		}}}, nil, nil
	}
	files, skipped, err := ingest.Files(paths)
	for _, path := range files {
		own := reader.Next()
		reader = own
		sources = append(sources, service.ImportSource{Name: path, Read: func(_ context.Context, each func(ingest.Chunk) error) (ingest.Reading, error) {
			return own.ReadFile(path, each)
		}})
	}
	return sources, skipped, err
}
