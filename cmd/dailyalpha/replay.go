package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/dailyalpha/dailyalpha/ingest/broker"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/service"
)

func init() { register((*app).replayCommand) }

func (a *app) replayCommand() *cobra.Command {
	var span dates
	var format string
	var datasets []string
	replay := service.Replay{Feed: &service.FeedWriter{}}
	cmd := &cobra.Command{
		Use:     "replay --from DATE --to DATE",
		Short:   "Publish the workspace's market data to Kafka, as a feed would",
		Example: "  dailyalpha replay --from 2020-12-01 --to 2020-12-31\n  dailyalpha replay --from 2025-06-03 --to 2025-06-03 --speed 60 --format json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if format != "arrow" && format != "json" {
				return fmt.Errorf("--format is %q, and must be arrow or json", format)
			}
			if !(replay.Speed >= 0) || replay.Feed.Partitions < 1 {
				return errors.New("--speed must not be negative, and --partitions must be at least 1")
			}
			for _, name := range datasets {
				schema, err := dataset.Named(name)
				if err != nil {
					return err
				}
				replay.Datasets = append(replay.Datasets, schema)
			}
			kafka, err := broker.Dial(cmd.Context(), a.settings.Kafka)
			if err != nil {
				return err
			}
			defer kafka.Close()
			replay.Feed.Producer, replay.Feed.TopicPrefix, replay.Feed.Arrow = kafka, a.settings.Kafka.TopicPrefix, format == "arrow"
			replay.Workspace, replay.From, replay.To = a.workspace, span.from, span.to
			bar := a.newDayProgress("replaying days", span.to)
			defer bar.clear()
			replay.Sent = func(day market.Date, records int) {
				bar.clear()
				say(cmd, "%s: sent %d records", day, records)
				bar.reached(day)
			}
			return replay.Run(cmd.Context())
		},
	}
	span.addTo(cmd)
	cobra.CheckErr(errors.Join(cmd.MarkFlagRequired("from"), cmd.MarkFlagRequired("to")))
	cmd.Flags().StringVar(&format, "format", "arrow", "arrow, or json for a message a record")
	cmd.Flags().Float64Var(&replay.Speed, "speed", 0, "seconds of trading in one second; 0 is as fast as Kafka takes them")
	cmd.Flags().IntVar(&replay.Feed.Partitions, "partitions", 4, "partitions of a bars topic that has to be created")
	cmd.Flags().StringSliceVar(&datasets, "dataset", nil, "a dataset to send (default: all but holdings)")
	return cmd
}
