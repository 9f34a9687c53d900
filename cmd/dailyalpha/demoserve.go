package main

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"github.com/dailyalpha/dailyalpha/internal/wait"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/monitor"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/store"
)

const (
	// demoQuickDays have daily bars alone and pass at once, which gives the dashboard finals to show, and alpha20 its first ICs.
	demoQuickDays  = 44
	demoServedDays = 60
	demoServedStep = 5 // minutes a bar
	demoPace       = time.Second
)

// serveDemo plays the market on a clock of its own, and keeps the dashboard up until it is interrupted.
func serveDemo(cmd *cobra.Command, setup service.Setup) error {
	simulated := demoMarket(demoQuickDays + demoServedDays + 1)
	days := simulated.Days[demoHistory : len(simulated.Days)-1] // the calendar should know of a day to come
	var clock atomic.Int64
	clock.Store(days[0].Open().Unix())
	setup.Settings.Live.PreviewRetention = time.Minute
	d := newDemo(cmd, setup)
	setup.Settings.Sinks = []string{d.published.Name()}
	watcher := monitor.New(setup.Workspace, setup.Settings, func() time.Time { return time.Unix(clock.Load(), 0) })
	d.live.Watch, d.feed.Arrow, watcher.Simulated = watcher.Watch, true, true
	dashboard, err := watcher.Listen(d.live.Log)
	if err != nil {
		return err
	}
	defer dashboard.Close() //nolint:errcheck // the process is ending
	say(cmd, "Simulated market: %d stocks, %d minutes a second for %d days. Ctrl-C ends it.", demoStocks, demoServedStep, demoServedDays)
	say(cmd, "Dashboard: %s", dashboard.URL)
	err = d.run(cmd.Context(), simulated, func(ctx context.Context) error {
		for i, day := range days {
			step := demoServedStep
			if i < demoQuickDays {
				step = 0
				clock.Store(day.Open().Unix()) // at the close the verdict would be that the final is pending, for most of the time
			}
			if err := d.playDay(ctx, simulated.On(day, step), &clock); err != nil {
				return err
			}
			if err := d.awaitFinals(ctx, day); err != nil {
				return err
			}
		}
		say(cmd, "The last day has closed. The dashboard stays up.")
		<-ctx.Done()
		return nil
	})
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

// playDay sets the clock by the minute bars, and pauses after each but the last, which the final follows at once.
func (d *demo) playDay(ctx context.Context, tables []*dataset.Table, clock *atomic.Int64) error {
	for _, t := range tables {
		var pause time.Duration
		if t.Schema == dataset.MinuteBars {
			end := t.Ints("time")[0]
			if clock.Store(end); end < t.Date(0).Close().Unix() {
				pause = demoPace
			}
		}
		if _, err := d.send(ctx, t); err != nil {
			return err
		}
		if err := wait.For(ctx, pause); err != nil {
			return err
		}
	}
	return nil
}

// awaitFinals waits for every signal's, since one that came after the clock had moved on would be late.
func (d *demo) awaitFinals(ctx context.Context, day market.Date) error {
	for name := range d.live.Settings.Signals {
		for {
			snapshot, err := d.live.Workspace.Snapshot()
			if err != nil {
				return err
			} else if snapshot.Latest(store.Slot{Signal: name, Date: day, Kind: run.Final}) != nil {
				break
			}
			if err := wait.For(ctx, demoPace/20); err != nil {
				return err
			}
		}
	}
	return nil
}
