package monitor

import (
	"cmp"
	"math"
	"net/http"
	"net/url"
	"time"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/store"
)

const (
	defaultRows = 100
	maxRows     = 10_000
)

// Row is one stock of a run.
type Row struct {
	Rank      int32         `json:"rank"`
	Symbol    market.Symbol `json:"symbol"`
	Name      string        `json:"name"`
	Score     float64       `json:"score"`
	Spread    float64       `json:"spread"`
	Deviation *float64      `json:"deviation,omitempty"`
}

// Scores is a run's header and some of its stocks, best first.
type Scores struct {
	*run.Header
	PublishedAt time.Time `json:"published_at"`
	Stocks      int       `json:"stocks"` // in the whole run
	Rows        []Row     `json:"rows"`
}

func rowOf(r *run.Run, s int, named names) Row {
	row := Row{Rank: r.Ranks[s], Symbol: r.Symbols[s], Name: named[r.Symbols[s]], Score: r.Scores[s], Spread: r.Spread[s]}
	if r.Deviation != nil {
		row.Deviation = &r.Deviation[s]
	}
	return row
}

// byRank returns the stocks' places in a run's columns, best first.
func byRank(r *run.Run) []int {
	order := make([]int, len(r.Ranks))
	for s, rank := range r.Ranks {
		order[rank-1] = s
	}
	return order
}

func (m *Monitor) scores(query url.Values) (any, error) {
	signal, kind := cmp.Or(query.Get("signal"), config.DefaultSignal), run.Kind(query.Get("kind"))
	limit, limitErr := number(query, "limit", defaultRows, 1, maxRows)
	offset, offsetErr := number(query, "offset", 0, 0, math.MaxInt32)
	if err := cmp.Or(limitErr, offsetErr); err != nil {
		return nil, err
	}
	var date market.Date
	if query.Has("date") && (date.UnmarshalText([]byte(query.Get("date"))) != nil || date == 0) {
		return nil, refuse(http.StatusBadRequest, "date is %.40q, and must be like 2024-03-15", query.Get("date"))
	}
	if kind != "" && kind != run.Final && kind != run.Preview {
		return nil, refuse(http.StatusBadRequest, "kind is %.40q, and must be final or preview", kind)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	snapshot, err := m.stored()
	if err != nil {
		return nil, err
	}
	p, found := newest(snapshot, func(slot store.Slot) bool {
		return slot == store.Slot{Signal: signal, Date: cmp.Or(date, slot.Date), Kind: cmp.Or(kind, slot.Kind)}
	})
	if !found {
		return nil, refuse(http.StatusNotFound, "the workspace has no such run of %.40q; /api/status has each signal's newest", signal)
	}
	r, err := snapshot.Run(p)
	if err != nil {
		return nil, err
	}
	named, _ := m.namesIn(snapshot) // scores need no names, and the status has the error
	scores := Scores{Header: &r.Header, PublishedAt: p.At, Stocks: len(r.Symbols), Rows: []Row{}}
	order := byRank(r)[min(offset, len(r.Symbols)):]
	for _, s := range order[:min(limit, len(order))] {
		scores.Rows = append(scores.Rows, rowOf(r, s, named))
	}
	return scores, nil
}
