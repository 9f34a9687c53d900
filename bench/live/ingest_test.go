//go:build bench

package live

import (
	"context"
	"testing"
	"time"

	"github.com/dailyalpha/dailyalpha/ingest/broker"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/rig"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// The engine finds days of one-minute bars waiting in Kafka. It is timed from when it starts to read until it has
// decoded, checked and stored them all, which a final that is sent behind them shows. One model gives that final.
func BenchmarkIngest(b *testing.B) {
	for _, format := range []string{"json", "arrow"} {
		b.Run(format, func(b *testing.B) {
			simulated := wholeMarket()
			desk, days := newDesk(b, simulated), simulated.Days[historyDays:historyDays+2]
			signal := desk.Settings.Signals["alpha10"]
			signal.Models, signal.Vote, desk.Settings.Live.Previews = []string{"mlp"}, "equal", false
			desk.Settings.Signals["alpha10"] = signal
			feed, bars := desk.Feed(format == "arrow"), 0
			for _, day := range days {
				for _, t := range simulated.On(day, 1) {
					if send(feed, t); t.Schema == dataset.MinuteBars {
						bars += t.Len()
					}
				}
			}
			discard(desk) // so that both read from a warm broker
			b.ReportMetric(float64(bars)/discard(desk).Seconds(), "discarded-bars/s")
			listener, engine := desk.Listen(b), desk.Serve()
			began := time.Now()
			arrived := listener.Await(b, "the last final", func(m rig.Message) bool { return m.Date == days[1].String() }).Arrived
			engine.Terminate(b)
			b.ReportMetric(float64(bars)/arrived.Sub(began).Seconds(), "bars/s")
			b.ReportMetric(engine.PeakMB(), "peak-MB")
		})
	}
}

// discard times the engine's own consumer when it only fetches the minute bars.
func discard(desk *rig.Desk) time.Duration {
	client := must.Get(broker.Dial(context.Background(), desk.Settings.Kafka))
	defer client.Close()
	consumer, began := client.NewConsumer([]string{desk.Settings.Kafka.TopicPrefix + dataset.MinuteBars.Name}, nil), time.Now()
	for behind := true; behind; {
		behind = false
		for _, fetched := range must.Get(consumer.Poll(context.Background(), broker.PollOptions{})) {
			behind = behind || !fetched.CaughtUp
		}
	}
	return time.Since(began)
}
