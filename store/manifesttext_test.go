package store

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
)

func TestWhatAProcessRemembersOfTheManifestIsWhatTheFileSays(t *testing.T) {
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	processes := []*Workspace{Open(dir), Open(dir)}
	spelt := func(s *Snapshot) string { return string(must.Get(json.Marshal(s.Manifest))) }
	for step := range 40 {
		committed := must.Get(processes[random.IntN(5)/4].Update(func(m *Manifest) {
			slot := Slot{Signal: "a", Date: market.Date(19_000 + step/3), Kind: []run.Kind{run.Final, run.Preview}[random.IntN(2)]}
			m.offer(Publication{Slot: slot, RunID: fmt.Sprint(step), Path: fmt.Sprint(step)}, []string{"kafka", "clickhouse"})
			m.Settle(m.Publications[random.IntN(len(m.Publications))].At, "kafka", step%2 == 0)
			m.Feed = Feed{Offsets: map[string]map[int]int64{"bars": {0: int64(step)}}, Refused: map[dataset.Reason]int{dataset.BadDate: step}}
			if step%9 == 8 {
				m.ExpirePreviews(time.Now())
			}
		}))
		want := spelt(committed)
		for _, s := range []*Snapshot{committed, nil, nil, nil} {
			if s == nil {
				s = must.Get(processes[random.IntN(5)/4].Snapshot())
			}
			if got, fresh := spelt(s), spelt(must.Get(Open(dir).Snapshot())); got != want || fresh != want {
				t.Fatalf("step %d committed %s, remembers %s, and stored %s", step, want, got, fresh)
			}
			for i := range s.Publications { // a snapshot is its holder's own
				clear(s.Publications[i].Owed)
				clear(s.Publications[i].Sent)
			}
			clear(s.Feed.Offsets["bars"])
			clear(s.Feed.Refused)
		}
	}
}
