package service

import (
	"context"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/ingest/broker"
	"github.com/dailyalpha/dailyalpha/internal/memfeed"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/sink"
	"github.com/dailyalpha/dailyalpha/store"
)

// desk runs a live engine one round at a time, on a clock that only the test moves.
type desk struct {
	Live
	t      testing.TB
	log    *memfeed.Log
	feed   *FeedWriter
	out    *memorySink
	logged *observer.ObservedLogs
	clock  atomic.Int64
	// crashIn, if positive, ends the engine without warning when it has looked at the clock that many more times.
	crashIn atomic.Int64

	atPoll, goOn chan struct{}
	ended        chan error
	cancel       context.CancelFunc
}

func newDesk(t testing.TB, setup Setup, log *memfeed.Log) *desk {
	d := &desk{t: t, log: log, out: &memorySink{name: config.KafkaSink}}
	d.feed = &FeedWriter{Producer: log, TopicPrefix: setup.Settings.Kafka.TopicPrefix, Partitions: 3}
	core, logged := observer.New(zap.InfoLevel)
	d.logged = logged
	d.clock.Store(time.Now().UnixNano())
	d.Live = Live{Setup: setup, Rejects: log, Sinks: []sink.Sink{d.out}, Log: zap.New(core), Now: d.now}
	d.Connect = func(topics []string, offsets map[broker.Partition]int64) Source {
		return steppedSource{log.NewConsumer(topics, offsets), d}
	}
	t.Cleanup(d.stop)
	return d
}

func (d *desk) now() time.Time {
	if d.crashIn.Add(-1) == 0 {
		runtime.Goexit()
	}
	return time.Unix(0, d.clock.Load())
}

type steppedSource struct {
	Source
	desk *desk
}

func (s steppedSource) Poll(ctx context.Context, options broker.PollOptions) ([]broker.Fetched, error) {
	select {
	case s.desk.atPoll <- struct{}{}:
		<-s.desk.goOn
	case <-ctx.Done():
	}
	options.Wait = 0
	return s.Source.Poll(ctx, options)
}

// step lets the engine do one round, starting it first if it is not running.
func (d *desk) step() {
	if d.ended == nil {
		var ctx context.Context
		ctx, d.cancel = context.WithCancel(context.Background())
		d.atPoll, d.goOn, d.ended = make(chan struct{}), make(chan struct{}), make(chan error, 1)
		go func(ended chan error) {
			defer close(ended)
			ended <- d.Run(ctx)
		}(d.ended)
	} else {
		d.goOn <- struct{}{}
	}
	select {
	case <-d.atPoll:
	case err := <-d.ended:
		d.cancel()
		d.ended = nil
		must.Do(err)
	}
}

// stop ends the engine cleanly.
func (d *desk) stop() {
	if d.ended != nil {
		d.crashIn.Store(0)
		d.cancel()
		close(d.goOn)
		must.Do(<-d.ended)
		d.ended = nil
	}
}

// send produces tables, and lets the engine act on them without any time passing.
func (d *desk) send(tables ...*dataset.Table) {
	for _, t := range tables {
		must.Do(d.feed.Send(context.Background(), t))
	}
	for range 5 {
		d.step()
	}
}

func (d *desk) wait(period time.Duration) {
	d.clock.Add(int64(period))
	d.send()
}

// published returns the runs of one kind in the workspace, in order of publication.
func (d *desk) published(kind run.Kind) []*run.Run {
	snapshot := must.Get(d.Workspace.Snapshot())
	var runs []*run.Run
	for _, p := range snapshot.Publications {
		if p.Kind == kind && p.Signal == signal {
			runs = append(runs, must.Get(snapshot.Run(p)))
		}
	}
	return runs
}

// expect ends the test unless so many runs of a kind have been published, and returns the last.
func (d *desk) expect(count int, kind run.Kind) *run.Run {
	d.t.Helper()
	runs := d.published(kind)
	if len(runs) != count {
		d.t.Fatalf("%d %ss are published, and want %d; the log: %v", len(runs), kind, count, d.logged.FilterLevelExact(zap.ErrorLevel).All())
	}
	if count == 0 {
		return nil
	}
	return runs[count-1]
}

func (d *desk) awaitDelivery() {
	d.t.Helper()
	must.Eventually(d.t, "delivery", func() bool {
		return !slices.ContainsFunc(must.Get(d.Workspace.Snapshot()).Publications, func(p store.Publication) bool { return len(p.Owed) > 0 })
	})
}
