//go:build integration

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/rig"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/internal/stack"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
)

const ownSet = `
sets:
  mine:
    windows: [5, 10, 20]
    steps: [gaussian_rank]
    features:
      gain_{n}: $close / Ref($close, n)
      turnover_{n}: Mean($turnover, n)
`

func TestAModelTrainedBesideServeFindsThePlantedEffectAndServesTheNextDay(t *testing.T) {
	long := sim.New(sim.Options{Seed: 4, Stocks: 900, Days: 262})
	const first, live = 200, 260
	desk := connect(t, rig.NewDesk(t, long.Until(long.Days[live-1])...), stack.SharedKafka(t), stack.SharedClickHouse(t))
	desk.Settings.Signals = map[string]config.Signal{config.DefaultSignal: config.NewSignal("mlp")}
	// A feature set of the user's own, with no Go.
	must.Do(os.WriteFile(filepath.Join(desk.Dir, "features.yaml"), []byte(ownSet), 0o600))
	desk.Settings.Train.Models["mlp"] = config.NewModel("mlp", "mine")
	desk.Settings.Train.Seeds, desk.Settings.Train.Every, desk.Settings.Train.ValidationDays = 2, 2, 30
	feed, engine := desk.Feed(true), desk.Serve()
	finalOf := func(day market.Date) *run.Run {
		send(t, feed, long.On(day, 0)...)
		engine.Await(t, day.String()+" 15:00")
		snapshot := desk.Snapshot()
		return must.Get(snapshot.Run(snapshot.Publications[len(snapshot.Publications)-1]))
	}
	if !finalOf(long.Days[live]).Models[0].Starter {
		t.Fatal("the starter did not serve at first")
	}
	if out := desk.Run("train", "--model", "mlp", "--first-date", long.Days[first].String()).Output(); !strings.Contains(out, "added the version") {
		t.Fatal(out)
	}
	// Its ICIR is measured on the days since its first date, which it has not seen.
	if m := finalOf(long.Days[live+1]).Models[0]; m.Starter || m.Version != long.Days[first] || m.ICIR < 1 {
		t.Errorf("got %+v", m)
	}
	engine.Terminate(t)
}
