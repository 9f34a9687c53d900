//go:build integration && realdata

package e2e

import (
	"encoding/json"
	"math"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/realdata"
	"github.com/dailyalpha/dailyalpha/internal/rig"
	"github.com/dailyalpha/dailyalpha/internal/stack"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/trainer"
)

type figures struct {
	RankIC float64 `json:"rank_ic"`
	ICIR   float64 `json:"icir"`
}

func importForEverySignal(t *testing.T, bars ...string) *rig.Desk {
	desk := importReal(t, bars...)
	desk.Settings.Signals = config.Default().Signals
	desk.Run("import", "index_states", realdata.Path(t, "index_states.csv"))
	desk.Run("import", "option_quotes", realdata.Path(t, "option_quotes.parquet"))
	return desk
}

func TestRealFourYearsOutOfSample(t *testing.T) {
	bars := realdata.Path(t, "daily_bars")
	desk := importForEverySignal(t, bars)
	batch := desk.Run("score", "--from", "2017-01-01", "--to", "2020-12-31")
	if t.Logf("four years: %.0f s, peak %.0f MB", time.Since(batch.Started).Seconds(), batch.PeakMB()); batch.PeakMB() > 2000 {
		t.Error("that is over 2 GB")
	}
	desk.Run("verify") // which scores one day alone

	scores := filepath.Join(t.TempDir(), "scores.parquet")
	desk.Run("export", "scores", "--signal", "alpha10,baseline10", "--out", scores)
	var independent map[string]figures
	must.Do(json.Unmarshal(must.Get(exec.Command(must.Get(trainer.Python()), "rank_ic.py", bars, scores).Output()), &independent))
	for signal, least := range map[string]float64{"alpha10": 0.135, "baseline10": 0.11, "alpha20": 0.12} {
		var got figures
		must.Do(json.Unmarshal([]byte(desk.Run("evaluate", "--signal", signal, "--from", "2017-01-01", "--brief", "--json").Output()), &got))
		if t.Logf("%s: %+v", signal, got); got.RankIC < least || got.RankIC > 0.2 {
			t.Errorf("the RankIC is not from %v to 0.2", least)
		}
		if want, found := independent[signal]; found && math.Abs(got.RankIC-want.RankIC) > 1e-5 {
			t.Errorf("the script gives %+v", want)
		}
	}

	// A workspace that has only two of the years, and no cached IC, starts on another day.
	from, to := market.MustDate("2018-12-26"), market.MustDate("2018-12-28")
	short := batchFinals(importForEverySignal(t, filepath.Join(bars, "2017.parquet"), filepath.Join(bars, "2018.parquet")), from, to)
	for date, want := range batchFinals(desk, from, to) {
		if short[date].ID != want.ID {
			t.Errorf("%s depends on later data, or on where the batch began", date)
		}
	}
}

// 400 stocks over 300 days are too few to say anything of returns.
func TestRealMinuteBranchTrainsAndServes(t *testing.T) {
	data, source := realdata.Path(t, "intraday_2025"), rig.NewDesk(t)
	model := config.NewModel("vae", "signature")
	model.Label, model.Seeds, model.ValidationDays, model.Params = "return20", 1, 40, map[string]float64{"epochs": 3}
	vote := config.NewSignal("minutes")
	vote.Vote, vote.Label = config.EqualVote, model.Label
	source.Settings.Train.Models["minutes"], source.Settings.Signals[config.DefaultSignal] = model, vote
	source.Settings.Universe.MinListedDays, source.Settings.Features.Signature.MinuteStep = 0, 15
	for _, name := range []string{"daily_bars", "minute_bars"} {
		source.Run("import", name, filepath.Join(data, name+".parquet"))
	}
	pieces := source.Snapshot().Pieces(dataset.MinuteBars)
	first, last := pieces[len(pieces)-2].First, pieces[len(pieces)-1].First
	t.Log(source.Run("train", "--first-date", first.String()).Output())

	live := rig.NewDesk(t)
	live.Settings = source.Settings
	for _, name := range []string{"daily_bars", "minute_bars"} {
		history := filepath.Join(t.TempDir(), "history.parquet")
		source.Run("export", name, "--from", (first - 120).String(), "--to", (first - 1).String(), "--out", history)
		live.Run("import", name, history)
	}
	live.Run("models", "add", filepath.Join(source.Dir, "models", "minutes", first.String()))
	want, clickHouse := batchFinals(source, first, last), stack.SharedClickHouse(t)
	source.Settings.Kafka = connect(t, live, stack.SharedKafka(t), clickHouse).Settings.Kafka
	listener, engine := live.Listen(t), live.Serve()
	for _, day := range []string{first.String(), last.String()} {
		source.Run("replay", "--from", day, "--to", day, "--dataset", "daily_status,minute_bars")
		listener.Await(t, "the 15:00 preview", func(m rig.Message) bool { return m.Date == day && strings.HasPrefix(m.AsOf.Format("15:04"), "15") })
		source.Run("replay", "--from", day, "--to", day, "--dataset", "daily_bars")
	}
	requireFinals(t, want, live, listener, clickHouse)
	if final := want[last.String()]; len(final.Deviation) != len(final.Symbols) || slices.Min(final.Deviation) <= 0 {
		t.Errorf("the deviations are %v", final.Deviation)
	}
	engine.Terminate(t)
}
