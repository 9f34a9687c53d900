package monitor

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/store"
)

const signal = "alpha10"

// A week's holiday lies between the second and the third of these trading days.
var (
	friday, monday, reopening = market.MustDate("2024-09-27"), market.MustDate("2024-09-30"), market.MustDate("2024-10-08")
	calendar                  = market.Calendar{friday, monday, reopening, reopening + 1}
)

// scene is a monitor with a made-up engine, which is healthy until a test says otherwise.
type scene struct {
	*Monitor
	state service.State
	clock time.Time
}

func newScene(t *testing.T) *scene {
	settings := config.Default()
	settings.Signals, settings.Sinks = map[string]config.Signal{signal: config.NewSignal("a", "b")}, []string{config.KafkaSink}
	settings.Monitor.Listen = "127.0.0.1:0"
	s := &scene{state: service.State{
		Beat: time.Now(), CaughtUp: time.Now(), Publishes: true, Calendar: calendar, HasMinutes: true, Step: time.Minute,
		Troubles: map[service.Stage]string{},
	}}
	s.Monitor = New(store.Open(t.TempDir()), settings, func() time.Time { return s.clock })
	named := dataset.NewTable(dataset.Names)
	named.Append(friday, stocks[1], "浦发银行")
	must.Do(service.Store(s.workspace, named))
	return s
}

var stocks = []market.Symbol{market.NewSymbol(1, market.SZ), market.NewSymbol(600000, market.SH), market.NewSymbol(600001, market.SH)}

// publish stores a run in which the second stock is best, and moves the feed and the clock to its time.
func (s *scene) publish(kind run.Kind, asOf time.Time, changes ...func(*run.Run)) {
	scores := []float64{0, 1, -1}
	r := &run.Run{
		Signal: signal, Date: market.DateOf(asOf), Kind: kind, AsOf: asOf, Coverage: 1,
		Symbols: stocks, Scores: scores, Ranks: crosssection.Places(scores), Spread: make([]float64, 3),
		ModelScores: map[string][]float64{"a": scores, "b": scores},
	}
	for i, name := range slices.Sorted(maps.Keys(r.ModelScores)) {
		r.Models = append(r.Models, run.Model{Name: name, Version: friday - 100, Weight: 0.25 + 0.5*float64(i)})
	}
	for _, change := range changes {
		change(r)
	}
	r.Seal()
	tx := s.workspace.Begin()
	must.Do(tx.Publish(r, nil))
	s.snapshot = must.Get(tx.Commit())
	s.clock, s.state.Day, s.state.NewestMinute = asOf, r.Date, asOf
}

func (s *scene) setICs(a, b float64) {
	series := func(ic float64) panel.Series {
		return panel.Series{Dates: make(market.Calendar, 30), Values: slices.Repeat([]float64{ic}, 30)}
	}
	s.state.ICs = map[service.Measure]panel.Series{{Model: "a", Label: "return10"}: series(a), {Model: "b", Label: "return10"}: series(b)}
}

// expect checks the verdict, and the problems that are more than notes.
func (s *scene) expect(t *testing.T, verdict Level, codes ...Code) {
	t.Helper()
	got := s.assess(s.state).Signals[0]
	var found []Code
	for _, p := range got.Problems {
		if p.Level != OK {
			found = append(found, p.Code)
		}
	}
	if got.Verdict != verdict || !slices.Equal(found, codes) {
		t.Errorf("at %s the verdict is %s for %v, and want %s for %v", s.clock, got.Verdict, found, verdict, codes)
	}
}
