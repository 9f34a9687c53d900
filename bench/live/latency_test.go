//go:build bench

package live

import (
	"testing"
	"time"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/internal/rig"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/internal/stack"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/service"
)

// stopwatch times runs from just before their last bar is sent until another client has them from Kafka.
type stopwatch struct {
	b              *testing.B
	feed           *service.FeedWriter
	listener       *rig.Listener
	alone          func() time.Duration
	runs, baseline []time.Duration
}

func (s *stopwatch) time(bars *dataset.Table, kind string, asOf time.Time) {
	send(s.feed, bars.Slice(1, bars.Len()))
	time.Sleep(80 * time.Millisecond) // the engine takes them in
	began := time.Now()
	send(s.feed, bars.Slice(0, 1))
	arrived := s.listener.Await(s.b, "a run", func(m rig.Message) bool { return m.Kind == kind && m.AsOf.Equal(asOf) }).Arrived
	s.runs = append(s.runs, arrived.Sub(began))
	if len(s.runs)%5 == 0 { // in between, so that both meet the same machine
		time.Sleep(50 * time.Millisecond)
		s.baseline = append(s.baseline, s.alone())
	}
}

func (s *stopwatch) report() {
	s.b.ReportMetric(milliseconds(0.5, s.runs), "median-ms")
	s.b.ReportMetric(milliseconds(0.99, s.runs), "p99-ms")
	s.b.ReportMetric(milliseconds(0.5, s.baseline), "inference-ms")
	s.b.ReportMetric(float64(len(s.runs)), "runs")
}

func BenchmarkFinals(b *testing.B) {
	simulated := wholeMarket()
	desk := newDesk(b, simulated)
	watch := &stopwatch{b: b, feed: desk.Feed(true), listener: desk.Listen(b), alone: inferenceAlone(b, desk, simulated)}
	engine := desk.Serve()
	for _, day := range simulated.Days[historyDays:] {
		watch.time(sendAllButBars(watch.feed, simulated, day), "final", day.Close())
	}
	engine.Terminate(b)
	watch.report()
}

// A whole day of one-minute bars up to 14:55, and then a kill -9.
func BenchmarkPreviewsAndRestart(b *testing.B) {
	simulated := wholeMarket()
	desk, day := newDesk(b, simulated), simulated.Days[historyDays]
	watch := &stopwatch{b: b, feed: desk.Feed(true), listener: desk.Listen(b), alone: inferenceAlone(b, desk, simulated)}
	engine, bars := desk.Serve(), 0
	send(watch.feed, simulated.Table(dataset.DailyStatus).Between(day, day))
	for end, minute := range simulated.Minutes(day, 1).Slices() {
		if bars += minute.Len(); end <= market.BarEnd(day, 235) {
			watch.time(minute, "preview", time.Unix(end, 0))
			continue
		}
		engine.Kill()
		send(watch.feed, minute)
		engine = desk.Start("serve")
		arrived := watch.listener.Await(b, "a preview", func(m rig.Message) bool { return m.AsOf.Unix() == end }).Arrived
		b.ReportMetric(arrived.Sub(engine.Started).Seconds(), "restart-s")
		b.ReportMetric(float64(bars), "bars")
		break
	}
	engine.Terminate(b)
	watch.report()
}

// Each of the default signals, with all the history that it reads.
func BenchmarkDefaultSignals(b *testing.B) {
	const history, days = 315, 20
	simulated := sim.New(sim.Options{Seed: 9, Stocks: listed, Days: history + days})
	desk := rig.NewDesk(b, simulated.Until(simulated.Days[history-1])...)
	desk.Settings.Signals, desk.Settings.Kafka, desk.Settings.Sinks = config.Default().Signals, stack.SharedKafka(b).Settings(b), []string{config.KafkaSink}
	desk.Run("score") // which measures the earlier ICs
	feed, listener, engine := desk.Feed(true), desk.Listen(b), desk.Serve()
	times := map[string][]time.Duration{}
	for _, day := range simulated.Days[history:] {
		bars := sendAllButBars(feed, simulated, day)
		send(feed, bars.Slice(1, bars.Len()))
		time.Sleep(3 * time.Second) // as in a trading day, the engine has time to prepare
		began := time.Now()
		send(feed, bars.Slice(0, 1))
		for signal := range desk.Settings.Signals {
			final := listener.Await(b, "a final", func(m rig.Message) bool { return m.Signal == signal && m.Date == day.String() })
			times[signal] = append(times[signal], final.Arrived.Sub(began))
			b.ReportMetric(float64(len(final.Symbol)), "stocks")
		}
	}
	engine.Terminate(b)
	b.ReportMetric(engine.PeakMB(), "peak-MB")
	for signal, took := range times {
		b.ReportMetric(milliseconds(0.5, took), signal+"-median-ms")
	}
}

// sendAllButBars sends a day's other records and its marker, and returns its daily bars.
// Without the marker, a day on which a stock is delisted would wait out the quiet period for its bar.
func sendAllButBars(feed *service.FeedWriter, simulated *sim.Market, day market.Date) *dataset.Table {
	tables := simulated.On(day, 0)
	bars := tables[len(tables)-1]
	send(feed, append(tables[:len(tables)-1], simulated.Marker(day))...)
	return bars
}
