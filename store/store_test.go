package store

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
)

var (
	day  = market.MustDate("2024-03-15")
	bank = market.NewSymbol(600000, market.SH)
)

func marker(on market.Date, bars int) *dataset.Table {
	t := dataset.NewTable(dataset.EndOfDay)
	t.Append(on, bars)
	return t
}

func appendMarker(w *Workspace, on market.Date, bars int) *Snapshot {
	tx := w.Begin()
	must.Do(tx.Append(marker(on, bars)))
	return must.Get(tx.Commit())
}

func markers(s *Snapshot) []int64 {
	return must.Get(s.Read(s.Pieces(dataset.EndOfDay)[0])).Ints("bars")
}

func compaction(w *Workspace) *Tx {
	tx := w.Begin()
	_, _, err := tx.Compact(must.Get(w.Snapshot()), dataset.EndOfDay, func(Piece) bool { return true })
	must.Do(err)
	return tx
}

func runScoring(score float64) *run.Run {
	r := &run.Run{
		Signal: "alpha10", Date: day, Kind: run.Final, AsOf: day.Close(), Coverage: 0.5, Missing: []market.Symbol{bank + 8},
		Models:  []run.Model{{Name: "gru", Version: day - 99, Weight: 1}},
		Symbols: []market.Symbol{bank, bank + 4}, Scores: []float64{score, 0.1}, Ranks: []int32{1, 2}, Spread: []float64{0.2, 0.3},
		Deviation: []float64{0.4, 0.5}, ModelScores: map[string][]float64{"gru": {score, 0.6}}, Sources: run.Sources{Data: "d"},
	}
	r.Seal()
	return r
}

func publish(w *Workspace, r *run.Run, sinks ...string) *Snapshot {
	tx := w.Begin()
	must.Do(tx.Publish(r, sinks))
	return must.Get(tx.Commit())
}

func TestNothingShowsBeforeTheCommit(t *testing.T) {
	w := Open(t.TempDir())
	appendMarker(w, day, 1)
	tx := w.Begin()
	must.Do(tx.Append(marker(day, 2)))
	must.Do(tx.Publish(runScoring(1), nil))
	if s := must.Get(w.Snapshot()); markers(s)[0] != 1 || len(s.Publications) != 0 || len(w.storedPaths()) != 1 {
		t.Error("a transaction shows before its commit")
	}
	if s := must.Get(tx.Commit()); markers(s)[0] != 2 || len(s.Publications) != 1 {
		t.Error("a commit is not whole")
	}
}

func TestWritersAtOnceLoseNothing(t *testing.T) {
	dir := t.TempDir()
	var writers sync.WaitGroup
	for i := range 12 {
		writers.Go(func() { appendMarker(Open(dir), day+market.Date(i), i) })
	}
	writers.Wait()
	if got := markers(must.Get(Open(dir).Snapshot())); len(got) != 12 {
		t.Errorf("got %v", got)
	}
}

func TestCompactingKeepsLaterRecordsLaterAndOldSnapshotsReadable(t *testing.T) {
	w := Open(t.TempDir())
	appendMarker(w, day, 1)
	appendMarker(w, day+3, 5)
	old := appendMarker(w, day, 2)
	tx, overtaken := compaction(w), compaction(w)
	appendMarker(w, day, 1) // the same bytes as a file that is about to be replaced
	s := must.Get(tx.Commit())
	if !slices.Equal(markers(s), []int64{1, 5}) || len(w.storedPaths()) != 2 || !slices.Equal(markers(old), []int64{2, 5}) {
		t.Errorf("now %v in %d files, and before %v", markers(s), len(w.storedPaths()), markers(old))
	}
	_, err := overtaken.Commit()
	must.Fail(t, err, "another command rewrote")
}

func TestARunIsPublishedWheneverItDiffersFromTheLatest(t *testing.T) {
	w := Open(t.TempDir())
	first, corrected := runScoring(1), runScoring(2)
	var s *Snapshot
	for _, r := range []*run.Run{first, first, corrected, first} {
		s = publish(w, r)
	}
	if p := s.Publications; len(p) != 3 || p[1].RunID != corrected.ID || p[2].RunID != first.ID || !p[2].At.After(p[1].At) {
		t.Fatalf("got %v", p)
	}
	got := must.Get(s.Run(s.Publications[2]))
	if got.Seal(); !reflect.DeepEqual(got, first) {
		t.Errorf("got  %+v\nwant %+v", got, first)
	}
}

func TestASinkIsOwedARunOnce(t *testing.T) {
	w := Open(t.TempDir())
	at := publish(w, runScoring(1), "kafka").Publications[0].At
	must.Get(w.Update(func(m *Manifest) { m.Settle(at, "kafka", true) }))
	if p := publish(w, runScoring(1), "kafka", "clickhouse").Publications; len(p) != 1 || !slices.Equal(p[0].Owed, []string{"clickhouse"}) {
		t.Errorf("got %v", p)
	}
}

func TestARunPublishedOnceForEachSinkIsNotOwedAgain(t *testing.T) {
	w := Open(t.TempDir())
	again := publish(w, runScoring(1), "kafka").Publications[0]
	again.Owed = []string{"clickhouse"}
	must.Get(w.Update(func(m *Manifest) { m.Publish(again, time.Now()) }))
	if p := publish(w, runScoring(1), "kafka", "clickhouse").Publications; len(p) != 2 || len(p[1].Owed) != 1 {
		t.Errorf("got %v", p)
	}
}

func TestPreviewsExpireAndFinalsStay(t *testing.T) {
	w, preview := Open(t.TempDir()), runScoring(1)
	preview.Kind = run.Preview
	publish(w, preview)
	publish(w, runScoring(1))
	s := must.Get(w.Update(func(m *Manifest) { m.ExpirePreviews(time.Now().Add(time.Hour)) }))
	if len(s.Publications) != 1 || s.Publications[0].Kind != run.Final || len(w.storedPaths()) != 1 {
		t.Errorf("got %v in %v", s.Publications, w.storedPaths())
	}
}

func TestACrashsRemainsAreSweptButNotAUsersFiles(t *testing.T) {
	w := Open(t.TempDir())
	appendMarker(w, day, 1)
	remains, own := w.path("datasets/end_of_day/2024-03.0123456789abcdef.parquet"), w.path("datasets/end_of_day/2024.parquet")
	for _, path := range []string{remains, own} {
		must.Do(os.WriteFile(path, nil, 0o600))
	}
	appendMarker(Open(w.dir), day, 2)
	if _, err := os.Stat(remains); err == nil {
		t.Error("the remains are still there")
	}
	must.Get(os.Stat(own))
}

func TestDamageIsAnErrorThatNamesTheFile(t *testing.T) {
	w := Open(t.TempDir())
	s := appendMarker(w, day, 1)
	piece := s.Pieces(dataset.EndOfDay)[0]
	path := w.path(piece.Files[0].Path)
	content := must.Get(os.ReadFile(path))
	content[len(content)/2] ^= 1
	must.Do(os.WriteFile(path, content, 0o600))
	_, err := s.Read(piece)
	must.Fail(t, err, filepath.Base(path), "has changed")

	for manifest, cause := range map[string]string{`{"format": 2}`: "upgrade", `{"format": 1,`: "damaged", `{"name": "web"}`: "not a dailyalpha"} {
		must.Do(os.WriteFile(w.path(manifestName), []byte(manifest), 0o600))
		_, err = w.Update(func(*Manifest) {})
		must.Fail(t, err, manifestName, cause)
	}
	must.Do(os.Remove(w.path(manifestName)))
	_, err = w.Update(func(*Manifest) {})
	must.Fail(t, err, "is missing")
}

func TestADamagedCacheIsEmpty(t *testing.T) {
	w := Open(t.TempDir())
	must.Do(w.WriteCache("c", []byte("content")))
	if got := string(w.ReadCache("c")); got != "content" {
		t.Fatalf("got %q", got)
	}
	must.Do(os.Truncate(w.path(privateDir+"/c.cache"), 12))
	if got := w.ReadCache("c"); got != nil {
		t.Errorf("got %q", got)
	}
}
