package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"time"

	"github.com/spf13/cobra"
	"go.uber.org/zap"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/ingest/broker"
	"github.com/dailyalpha/dailyalpha/internal/memfeed"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/sink"
	"github.com/dailyalpha/dailyalpha/store"
)

const (
	demoStocks   = 500
	demoHistory  = 105 // trading days: enough for a window and all the ICs of the vote
	demoLiveDays = 2
	demoStep     = 60 // minutes a bar
	demoPatience = 2 * time.Minute
)

func init() { register((*app).demoCommand) }

func (a *app) demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Score a simulated market through the live path, with no servers",
		Long: "Feed a simulated market to the live engine with the starter models, print the top scores, and end.\n" +
			"It works in a temporary folder, so no simulated data reaches your workspace.",
		Example: "  dailyalpha demo",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			setup, err := a.setup()
			if err != nil {
				return err
			}
			dir, err := os.MkdirTemp("", "dailyalpha-demo-")
			if err != nil {
				return err
			}
			defer os.RemoveAll(dir) //nolint:errcheck // it is in the temporary folder
			setup.Workspace, setup.Settings = store.Open(dir), config.Default()
			return runDemo(cmd, setup)
		},
	}
}

func runDemo(cmd *cobra.Command, setup service.Setup) error {
	simulated := sim.New(sim.Options{Seed: 1, Stocks: demoStocks, Days: demoHistory + demoLiveDays})
	say(cmd, "Simulated market: %d stocks, %d days of history, then %d days live.\n", demoStocks, demoHistory, demoLiveDays)
	if err := service.Store(setup.Workspace, simulated.Until(simulated.Days[demoHistory-1])...); err != nil {
		return err
	}
	log, _ := newLog(cmd.ErrOrStderr(), "text", zap.WarnLevel)
	feed, published := &memfeed.Log{}, make(demoSink, 64)
	live := &service.Live{
		Setup: setup, Rejects: feed, Sinks: []sink.Sink{published}, Log: log, Now: time.Now,
		Connect: func(topics []string, offsets map[broker.Partition]int64) service.Source {
			return feed.NewConsumer(topics, offsets)
		},
	}
	ctx, stop := context.WithTimeout(cmd.Context(), demoPatience)
	defer stop()
	ended := make(chan error, 1)
	go func() {
		ended <- live.Run(ctx)
		stop()
	}()
	final, err := feedDemo(ctx, cmd, simulated, &service.FeedWriter{Producer: feed, TopicPrefix: setup.Settings.Kafka.TopicPrefix, Partitions: 3}, published)
	stop()
	if err := cmp.Or(<-ended, err); err != nil {
		return err
	}
	printRun(cmd, final)
	return nil
}

// feedDemo sends the live days, JSON on one and Arrow on the next, and waits for the run that each set of bars brings.
func feedDemo(ctx context.Context, cmd *cobra.Command, simulated *sim.Market, feed *service.FeedWriter, published demoSink) (last *run.Run, err error) {
	for _, day := range simulated.Days[demoHistory:] {
		for _, t := range simulated.On(day, demoStep) {
			if err := feed.Send(ctx, t); err != nil {
				return nil, err
			}
			if t.Column("close") == nil {
				continue
			}
			select {
			case last = <-published:
				printRunLine(cmd, last)
			case <-ctx.Done():
				return nil, errors.Join(errors.New("the engine published nothing"), ctx.Err())
			}
		}
		feed.Arrow = !feed.Arrow
	}
	return last, nil
}

// demoSink hands each run to the demo.
type demoSink chan *run.Run

func (demoSink) Name() string { return "demo" }
func (demoSink) Close() error { return nil }

func (s demoSink) Send(_ context.Context, p run.Publication) error {
	s <- p.Run
	return nil
}

func (demoSink) Finals(context.Context, market.Date) (map[sink.Key]string, error) { return nil, nil }
