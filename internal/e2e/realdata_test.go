//go:build integration && realdata

package e2e

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/realdata"
	"github.com/dailyalpha/dailyalpha/internal/rig"
	"github.com/dailyalpha/dailyalpha/internal/stack"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
)

func importReal(t *testing.T, bars ...string) *rig.Desk {
	desk := rig.NewDesk(t)
	for _, name := range []string{"calendar", "securities", "industries"} {
		desk.Run("import", name, realdata.Path(t, name+".csv"))
	}
	desk.Run(append([]string{"import", "daily_bars"}, bars...)...)
	return desk
}

func TestRealTwentyDaysLive(t *testing.T) {
	kafka, clickHouse := stack.SharedKafka(t), stack.SharedClickHouse(t)
	source := importReal(t, realdata.Path(t, "daily_bars/2020.parquet"))
	want := batchFinals(source, market.MustDate("2020-12-04"), market.MustDate("2020-12-31"))
	history := filepath.Join(t.TempDir(), "history.parquet")
	source.Run("export", "daily_bars", "--to", "2020-12-03", "--out", history)
	live := connect(t, importReal(t, history), kafka, clickHouse)
	source.Settings.Kafka = live.Settings.Kafka
	listener, engine := live.Listen(t), live.Serve()
	source.Run("replay", "--from", "2020-12-04", "--to", "2020-12-17", "--format", "json")
	source.Run("replay", "--from", "2020-12-18", "--to", "2020-12-31")
	if requireFinals(t, want, live, listener, clickHouse); len(want) != 20 {
		t.Errorf("%d days", len(want))
	}
	engine.Terminate(t)
}

// The previews come from the live engine, which is fed one bar at a time so that it skips none.
func TestRealPreviewsApproachTheFinal(t *testing.T) {
	const liveDays = 60
	data, source := realdata.Path(t, "intraday_2025"), rig.NewDesk(t)
	source.Settings.Universe.MinListedDays = 0 // the data has no listing dates
	for _, name := range []string{"daily_bars", "minute_bars"} {
		source.Run("import", name, filepath.Join(data, name+".parquet"))
	}
	snapshot := source.Snapshot()
	pieces := snapshot.Pieces(dataset.MinuteBars)
	pieces = pieces[len(pieces)-liveDays:]
	history := filepath.Join(t.TempDir(), "history.parquet")
	source.Run("export", "daily_bars", "--to", (pieces[0].First - 1).String(), "--out", history)
	live := rig.NewDesk(t)
	live.Settings.Universe, live.Settings.Kafka = source.Settings.Universe, stack.SharedKafka(t).Settings(t)
	live.Settings.Sinks, live.Settings.Live.Quiet, live.Settings.Live.PreviewQuiet = []string{"kafka"}, 50*time.Millisecond, 50*time.Millisecond
	live.Run("import", "daily_bars", history)
	feed, listener, engine := live.Feed(true), live.Listen(t), live.Serve()
	source.Settings.Kafka = live.Settings.Kafka

	sums, counts := map[string]float64{}, map[string]float64{}
	for _, piece := range pieces {
		date := piece.First.String()
		source.Run("replay", "--from", date, "--to", date, "--dataset", "daily_status")
		var previews []rig.Message
		for end, minute := range must.Get(snapshot.Read(piece)).Slices() {
			send(t, feed, minute)
			previews = append(previews, listener.Await(t, "a preview of "+date, func(m rig.Message) bool { return m.AsOf.Unix() == end }))
		}
		source.Run("replay", "--from", date, "--to", date, "--dataset", "daily_bars")
		final := listener.Await(t, "the final of "+date, func(m rig.Message) bool { return m.Date == date && m.Kind == string(run.Final) })
		for _, preview := range previews {
			var early, late []float64
			for s, symbol := range preview.Symbol {
				if i, found := slices.BinarySearch(final.Symbol, symbol); found {
					early, late = append(early, preview.Score[s]), append(late, final.Score[i])
				}
			}
			sums[preview.AsOf.Format("15:04")] += crosssection.Spearman(early, late)
			counts[preview.AsOf.Format("15:04")]++
		}
	}
	engine.Terminate(t)
	report := fmt.Sprintf("%s to %s:", pieces[0].First, pieces[liveDays-1].First)
	for _, clock := range slices.Sorted(maps.Keys(sums)) {
		report += fmt.Sprintf(" %s %.3f", clock, sums[clock]/counts[clock])
	}
	if t.Log(report); counts["15:00"] != liveDays || sums["15:00"]/liveDays < 0.99 || sums["09:45"] > sums["14:00"] {
		t.Error("the previews do not approach the final")
	}
}
