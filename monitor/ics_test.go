package monitor

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/label"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/store"
)

// measured lets the finals settle, and returns the signal once their ICs are in.
func (s *scene) measured(t *testing.T) (got Signal) {
	settled := must.Get(s.workspace.Update(func(m *store.Manifest) {
		for i := range m.Publications {
			m.Publications[i].At = m.Publications[i].At.Add(-settleAfter)
		}
	}))
	must.Eventually(t, "the ICs", func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.snapshot, s.snapshotAt = settled, time.Now()
		got = s.assess(s.state).Signals[0]
		return !s.measuring
	})
	return got
}

func TestAnEqualVoteGetsItsICsFromItsStoredFinals(t *testing.T) {
	simulated, whole, by := sim.New(sim.Options{Seed: 1, Stocks: 120, Days: 50}), panel.New(), label.Return5
	s, vote := newScene(t), config.NewSignal("a", "b")
	vote.Vote, vote.Label = config.EqualVote, by.Name
	s.settings.Signals[signal], s.state.Calendar = vote, simulated.Days
	tables := simulated.Until(market.MaxDate) // later than the finals, and not to be looked at
	must.Do(service.Store(s.workspace, tables...))
	for _, table := range tables {
		whole.Apply(table)
	}
	// Model a knows the label, and b, which weighs three times as much, has it the wrong way round.
	publish := func(day market.Date) {
		u := must.Get(features.UniverseOn(whole, day, s.settings.Universe))
		right, wrong := must.Get(by.Compute(whole, u)), make([]float64, len(u.Symbols))
		for i := range right {
			if math.IsNaN(right[i]) { // a run holds none
				right[i] = 0
			}
			wrong[i] = -right[i]
		}
		s.publish(run.Final, day.Close(), func(r *run.Run) {
			r.Symbols, r.Scores, r.Ranks, r.Spread = u.Symbols, wrong, crosssection.Places(wrong), make([]float64, len(wrong))
			r.ModelScores = map[string][]float64{"a": right, "b": wrong}
		})
	}
	days := simulated.Days[10:][:vote.MinICs+by.Lag()+2]
	for _, day := range days[:len(days)-3] {
		publish(day)
	}
	if got := s.measured(t); got.IC != nil || got.Verdict != OK {
		t.Fatalf("with one IC too few it has %v, and %v", got.IC, got.Problems)
	}

	s.lose(s.snapshot.Publications[0].Path) // it has been measured, so it is not read again
	publish(days[len(days)-3])
	got := s.measured(t)
	if got.IC == nil || math.Abs(*got.IC+0.5) > 1e-9 || !has(got.Problems, ICDecayed) || has(got.Problems, ICsFailing) {
		t.Fatalf("it has %v, and %v", got.IC, got.Problems)
	}
	if a := got.Models[0].RollingIC; !slices.Equal(a.Dates, days[vote.MinICs-1:vote.MinICs]) || math.Abs(a.Values[0]-1) > 1e-9 {
		t.Errorf("the rolling IC of a is %v", a)
	}

	s.lose(finalsOf(s.snapshot, signal)[days[vote.MinICs]].Path)
	publish(days[len(days)-2])
	publish(days[len(days)-1])
	if got := s.measured(t); !has(got.Problems, ICsFailing) || len(got.Models[0].RollingIC.Dates) != 2 {
		t.Errorf("past a lost final it has %v, and %v", got.Models[0].RollingIC, got.Problems)
	}
}
