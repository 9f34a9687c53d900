package service

import (
	"slices"
	"testing"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/ingest/broker"
	"github.com/dailyalpha/dailyalpha/internal/memfeed"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/store"
)

// testdata/format1 is a live engine's workspace after one day of a simulated market. It is never made again.
func TestAWorkspaceOfFormat1OpensWhole(t *testing.T) {
	setup := copyOf(t, Setup{Workspace: store.Open("testdata/format1"), Settings: config.Default()})
	setup.Settings.Signals = map[string]config.Signal{signal: config.NewSignal("fast")}
	snapshot, day := must.Get(setup.Workspace.Snapshot()), market.MustDate("2024-02-13")
	for _, schema := range dataset.All {
		for _, piece := range snapshot.Pieces(schema) {
			if sound, _ := must.Get(snapshot.Read(piece)).Check(nil, day); sound.Len() != piece.Files[0].Rows {
				t.Errorf("%s has %d of its records", piece.Files[0].Path, sound.Len())
			}
		}
	}
	stored := must.Get(snapshot.Run(snapshot.Publications[1]))
	if stored.ID != "caa03c108b3929ba216bbe63b67ecc28" || stored.Kind != run.Final || stored.Scores[4] != 1.407475972625533 {
		t.Errorf("got %+v", stored)
	}
	if again := scoreDay(setup, day); !slices.Equal(again.Ranks, stored.Ranks) || !slices.Equal(again.Symbols, stored.Symbols) {
		t.Errorf("its bundle and data now give %+v", again)
	}

	d := newDesk(t, setup, &memfeed.Log{})
	connect, resumed := d.Connect, int64(0)
	d.Connect = func(topics []string, offsets map[broker.Partition]int64) Source {
		resumed = offsets[broker.Partition{Topic: "market.minute_bars", ID: 0}]
		return connect(topics, offsets)
	}
	if d.send(); resumed != 6 {
		t.Errorf("the feed resumes at %d", resumed)
	}
}
