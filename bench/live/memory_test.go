//go:build bench && linux

package live

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/dailyalpha/dailyalpha/inference/bundle"
	"github.com/dailyalpha/dailyalpha/inference/catalog"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/rig"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market"
)

// Sixty days of 5-minute bars, on each of which all four models get a new version: 240 reloads.
func BenchmarkMemory(b *testing.B) {
	const days, period = 60, 20 // a period spans the history's monthly steps
	simulated := sim.New(sim.Options{Seed: 9, Stocks: 2000, Days: historyDays + days})
	desk := newDesk(b, simulated)
	feed, listener, engine := desk.Feed(true), desk.Listen(b), desk.Serve()
	starters := must.Get(catalog.Read(b.TempDir()))
	var resident []float64
	for _, day := range simulated.Days[historyDays:] {
		for _, model := range desk.Settings.Signals["alpha10"].Models {
			starter, dir := must.Get(starters.For(model, market.MaxDate)[0].Open()), b.TempDir()
			must.Do(starter.CopyTo(dir))
			must.Do(os.Remove(filepath.Join(dir, bundle.ManifestName)))
			starter.FirstDate = day
			must.Do(bundle.Write(dir, starter.Manifest))
			must.Get(catalog.Add(filepath.Join(desk.Dir, "models"), dir))
		}
		send(feed, simulated.On(day, 5)...)
		listener.Await(b, "a final", func(m rig.Message) bool { return m.Kind == "final" && m.Date == day.String() })
		var pages, residentPages float64
		must.Get(fmt.Sscan(string(must.Get(os.ReadFile(fmt.Sprintf("/proc/%d/statm", engine.Process.Pid)))), &pages, &residentPages))
		resident = append(resident, residentPages*float64(os.Getpagesize())/(1<<20))
	}
	engine.Terminate(b)
	snapshot := desk.Snapshot()
	if last := must.Get(snapshot.Run(snapshot.Publications[len(snapshot.Publications)-1])); last.Models[0].Version != last.Date {
		b.Fatal("the models were not reloaded")
	}
	b.Logf("MB after each day: %.0f", resident)
	for i := 0; i < days; i += period {
		b.ReportMetric(slices.Max(resident[i:i+period]), fmt.Sprintf("days%02d-%02d-MB", i+1, i+period))
	}
}
