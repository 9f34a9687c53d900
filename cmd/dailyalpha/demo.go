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
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/sink"
	"github.com/dailyalpha/dailyalpha/store"
)

const (
	demoStocks   = 500
	demoHistory  = 315 // trading days: enough for the longest window and all the ICs of the vote
	demoLiveDays = 2
	demoStep     = 60 // minutes a bar
	demoPatience = 2 * time.Minute
)

func init() { register((*app).demoCommand) }

func (a *app) demoCommand() *cobra.Command {
	var serve bool
	var monitoring func() (config.Monitor, error)
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Score a simulated market through the live path, with no servers",
		Long: "Feed a simulated market to the live engine with the starter models, print the top scores, and end.\n" +
			"It works in a temporary folder, so no simulated data reaches your workspace.",
		Example: "  dailyalpha demo\n  dailyalpha demo --serve",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !serve && cmd.Flags().Changed("listen") {
				return errors.New("--listen is the dashboard's address; add --serve")
			}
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
			if !serve {
				return runDemo(cmd, setup)
			}
			if setup.Settings.Monitor, err = monitoring(); err != nil {
				return err
			}
			return serveDemo(cmd, setup)
		},
	}
	cmd.Flags().BoolVar(&serve, "serve", false, "keep the market trading and show it on the dashboard, until interrupted")
	monitoring = a.listenFlag(cmd)
	return cmd
}

// demoMarket has every series that the signals read. Its live days lie in the first year of the latest starter models.
func demoMarket(liveDays int) *sim.Market {
	simulated := sim.New(sim.Options{Seed: 1, Stocks: demoStocks, Start: market.MustDate("2020-03-02"), Days: demoHistory + liveDays})
	simulated.AddMarketState(config.DefaultFeatures().MarketState)
	return simulated
}

func runDemo(cmd *cobra.Command, setup service.Setup) error {
	simulated := demoMarket(demoLiveDays)
	say(cmd, "Simulated market: %d stocks, %d days of history, then %d days live.\n", demoStocks, demoHistory, demoLiveDays)
	var last *run.Run
	d := newDemo(cmd, setup)
	if err := d.run(cmd.Context(), simulated, func(ctx context.Context) error {
		for _, day := range simulated.Days[demoHistory:] {
			for _, t := range simulated.On(day, demoStep) {
				if r, err := d.send(ctx, t); err != nil {
					return err
				} else if r != nil {
					printRunLine(cmd, r)
					last = r
				}
			}
			d.feed.Arrow = !d.feed.Arrow // JSON on one day and Arrow on the next
		}
		return nil
	}); err != nil {
		return err
	}
	printRun(cmd, last)
	return nil
}

// demo is a live engine whose feed and sink are in memory.
type demo struct {
	live      *service.Live
	feed      *service.FeedWriter
	published demoSink
}

func newDemo(cmd *cobra.Command, setup service.Setup) *demo {
	log, _ := newLog(cmd.ErrOrStderr(), "text", zap.WarnLevel)
	topics, published := &memfeed.Log{}, make(demoSink, 64)
	return &demo{
		live: &service.Live{
			Setup: setup, Rejects: topics, Sinks: []sink.Sink{published}, Log: log, Now: time.Now,
			Connect: func(names []string, offsets map[broker.Partition]int64) service.Source {
				return topics.NewConsumer(names, offsets)
			},
		},
		feed: &service.FeedWriter{Producer: topics, TopicPrefix: setup.Settings.Kafka.TopicPrefix, Partitions: 3}, published: published,
	}
}

// run stores the market's history, and keeps the engine up for as long as play takes.
func (d *demo) run(ctx context.Context, simulated *sim.Market, play func(context.Context) error) error {
	if err := service.Store(d.live.Workspace, simulated.Until(simulated.Days[demoHistory-1])...); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	ended := make(chan error, 1)
	go func() {
		ended <- d.live.Run(ctx)
		stop()
	}()
	err := play(ctx)
	stop()
	return cmp.Or(<-ended, err)
}

// send feeds a table. If it is of bars, it waits for the run that they bring.
func (d *demo) send(ctx context.Context, t *dataset.Table) (*run.Run, error) {
	if err := d.feed.Send(ctx, t); err != nil || t.Column("close") == nil {
		return nil, err
	}
	select {
	case r := <-d.published:
		return r, nil
	case <-time.After(demoPatience):
		return nil, errors.New("the engine published nothing")
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// demoSink hands each run of the default signal to the demo.
type demoSink chan *run.Run

func (demoSink) Name() string { return "demo" }
func (demoSink) Close() error { return nil }

func (s demoSink) Send(ctx context.Context, p run.Publication) error {
	if p.Signal != config.DefaultSignal {
		return nil
	}
	select {
	case s <- p.Run:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (demoSink) Finals(context.Context, market.Date) (map[sink.Key]string, error) { return nil, nil }
