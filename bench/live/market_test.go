//go:build bench

package live

import (
	"context"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/features/window30"
	"github.com/dailyalpha/dailyalpha/inference/catalog"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/rig"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/internal/stack"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/service"
)

func TestMain(m *testing.M) { os.Exit(stack.Main(m)) }

const (
	historyDays = 105
	// listed is how many stocks the simulator needs for about 5,400 to be scored, after ST, halts and new listings.
	listed = 6370
)

var wholeMarket = sync.OnceValue(func() *sim.Market { return sim.New(sim.Options{Seed: 9, Stocks: listed, Days: historyDays + 100}) })

// newDesk has the history, and publishes to Kafka.
func newDesk(b *testing.B, simulated *sim.Market) *rig.Desk {
	desk := rig.NewDesk(b, simulated.Until(simulated.Days[historyDays-1])...)
	desk.Settings.Kafka, desk.Settings.Sinks = stack.SharedKafka(b).Settings(b), []string{config.KafkaSink}
	return desk
}

func send(feed *service.FeedWriter, tables ...*dataset.Table) {
	for _, t := range tables {
		must.Do(feed.Send(context.Background(), t))
	}
}

// inferenceAlone returns a function that times the starter models, side by side, on one day's features.
func inferenceAlone(b *testing.B, desk *rig.Desk, simulated *sim.Market) func() time.Duration {
	day, p := simulated.Days[historyDays], panel.New()
	for _, t := range simulated.Until(day) {
		p.Apply(t)
	}
	u := must.Get(features.UniverseOn(p, day, desk.Settings.Universe))
	inputs := map[string][]float32{"window30": must.Get(features.ComputeOne(window30.Set{}, p, u)).Data}
	runtime, starters := must.Get(service.NewRuntime(desk.Settings.Inference)), must.Get(catalog.Read(b.TempDir()))
	var models []service.LoadedModel
	for _, name := range desk.Settings.Signals[config.DefaultSignal].Models {
		model := must.Get(runtime.Load(must.Get(starters.For(name, market.MaxDate)[0].Open())))
		models = append(models, model)
		b.Cleanup(model.Close)
	}
	b.ReportMetric(float64(len(u.Symbols)), "stocks")
	return func() time.Duration {
		began := time.Now()
		var running sync.WaitGroup
		for _, model := range models {
			running.Go(func() { must.Get(model.Predict(inputs, len(u.Symbols))) })
		}
		running.Wait()
		return time.Since(began)
	}
}

func milliseconds(quantile float64, times []time.Duration) float64 {
	sorted := make([]float64, len(times))
	for i, took := range times {
		sorted[i] = took.Seconds() * 1000
	}
	slices.Sort(sorted)
	return stat.Quantile(quantile, stat.Empirical, sorted, nil)
}
