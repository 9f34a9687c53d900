package sink

import (
	"errors"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
)

// subject is an empty destination.
type subject struct {
	open func() Sink
	// latest is what a desk sees, read without any of the sink's code.
	latest func() []run.Publication
}

func (s subject) expect(t *testing.T, want ...run.Publication) {
	t.Helper()
	spellAll := func(publications []run.Publication) (texts []string) {
		for _, p := range publications {
			texts = append(texts, spell(t, p))
		}
		return slices.Sorted(slices.Values(texts))
	}
	if got, want := spellAll(s.latest()), spellAll(want); !slices.Equal(got, want) {
		t.Fatalf("a desk sees %d runs:\n%.1500s\nwant %d:\n%.1500s", len(got), got, len(want), want)
	}
}

func send(t testing.TB, s Sink, publications ...run.Publication) {
	t.Helper()
	for _, p := range publications {
		must.Do(s.Send(t.Context(), p))
	}
}

func expectFinals(t *testing.T, s Sink, since market.Date, finals ...*run.Run) {
	t.Helper()
	want := map[Key]string{}
	for _, r := range finals {
		want[Key{r.Signal, r.Date}] = r.ID
	}
	got, err := s.Finals(t.Context(), since)
	if must.Do(err); !maps.Equal(got, want) {
		t.Fatalf("the finals are %v, want %v", got, want)
	}
}

// runSuite is what every sink must do.
func runSuite(t *testing.T, newSubject func(*testing.T) subject) {
	a, b := sample("alpha10", day, run.Final, 30, 1), sample("alpha10", day, run.Final, 20, 2)

	t.Run("a whole market arrives bit for bit", func(t *testing.T) {
		s := newSubject(t)
		full := publish(sample("alpha10", day, run.Final, wholeMarket, 1), 0)
		bare := sample("alpha20", day, run.Final, 10, 1)
		bare.Deviation, bare.Missing, bare.Degraded = nil, nil, nil
		bare.Seal()
		send(t, s.open(), full, publish(bare, 0))
		s.expect(t, full, publish(bare, 0))
	})

	t.Run("a correction that is undone shows again", func(t *testing.T) {
		s := newSubject(t)
		sink := s.open()
		for order, r := range []*run.Run{a, b, a} {
			send(t, sink, publish(r, order))
			s.expect(t, publish(r, order))
			expectFinals(t, sink, day, r)
		}
	})

	t.Run("resending in any order changes nothing", func(t *testing.T) {
		s := newSubject(t)
		sink := s.open()
		send(t, sink, publish(a, 0), publish(b, 1), publish(b, 1), publish(a, 0))
		s.expect(t, publish(b, 1))
		expectFinals(t, sink, day, b)
	})

	t.Run("a new leader learns the finals of each signal and date", func(t *testing.T) {
		s := newSubject(t)
		older, other := sample("alpha10", day-1, run.Final, 10, 3), sample("alpha20", day, run.Final, 10, 4)
		empty := sample("alpha10", day+1, run.Final, 0, 5)
		all := []run.Publication{
			publish(older, 0), publish(a, 1), publish(other, 2), publish(empty, 3),
			publish(sample("alpha10", day, run.Preview, 10, 6), 4), publish(sample("alpha10", day+2, run.Preview, 10, 7), 5),
		}
		first := s.open()
		expectFinals(t, first, 0)
		send(t, first, all...)
		s.expect(t, all...)
		second := s.open()
		expectFinals(t, second, 0, older, a, other, empty)
		expectFinals(t, second, day, a, other, empty)
		expectFinals(t, second, market.MaxDate)
	})

	t.Run("an unsound run is refused and blocks no other", func(t *testing.T) {
		s := newSubject(t)
		sink := s.open()
		for want, spoil := range map[string]func(*run.Publication){
			"score holds NaN":          func(p *run.Publication) { p.Scores[3] = math.NaN() },
			"model gru holds +Inf":     func(p *run.Publication) { p.ModelScores["gru"][0] = math.Inf(1) },
			"spread has 9 values":      func(p *run.Publication) { p.Spread = p.Spread[1:] },
			"rank has 0 values":        func(p *run.Publication) { p.Ranks = nil },
			"600001.SH is repeated":    func(p *run.Publication) { p.Symbols[2] = p.Symbols[1] },
			"lacks an id":              func(p *run.Publication) { p.ID = "" },
			"neither a preview":        func(p *run.Publication) { p.Kind = "draft" },
			"its date is out of range": func(p *run.Publication) { p.Date = market.MaxDate },
			"its time of publication":  func(p *run.Publication) { *p = run.Publication{Run: p.Run} },
			"the header holds NaN":     func(p *run.Publication) { p.Coverage = math.NaN() },
			"publication has no run":   func(p *run.Publication) { p.Run = nil },
		} {
			p := publish(sample("alpha10", day, run.Final, 10, 1), 9)
			spoil(&p)
			err := sink.Send(t.Context(), p)
			if must.Fail(t, err, want); !errors.Is(err, ErrRefused) {
				t.Errorf("%v would be retried for ever", err)
			}
		}
		send(t, sink, publish(a, 0))
		s.expect(t, publish(a, 0))
		expectFinals(t, sink, 0, a)
	})
}
