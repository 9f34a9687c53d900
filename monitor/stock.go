package monitor

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/store"
)

// historyDays is how many finals a stock's history goes back.
const historyDays = 60

// Stock is one stock in a signal's newest run, and in its last finals.
type Stock struct {
	Symbol market.Symbol `json:"symbol"`
	Name   string        `json:"name"`
	AsOf   time.Time     `json:"as_of"`
	Kind   run.Kind      `json:"kind"`
	// Latest is nil if that run does not score it.
	Latest  *run.Breakdown `json:"latest"`
	History []Past         `json:"history"`
}

// Past is a stock's place in one final. Score and Rank are nil on a day that it was not scored.
type Past struct {
	Date  market.Date `json:"date"`
	Score *float64    `json:"score"`
	Rank  *int32      `json:"rank"`
}

// day is what a history needs of a final.
type day struct {
	date    market.Date
	symbols []market.Symbol
	scores  []float64
	ranks   []int32
}

func (m *Monitor) stock(query url.Values) (any, error) {
	signal, text := cmp.Or(query.Get("signal"), config.DefaultSignal), strings.TrimSpace(query.Get("q"))
	if text == "" {
		return nil, refuse(http.StatusBadRequest, "q must give a stock's code or part of its name")
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	snapshot, err := m.stored()
	if err != nil {
		return nil, err
	}
	r, _, err := m.summarise(snapshot, signal)
	if err != nil {
		return nil, err
	} else if r == nil {
		return nil, refuse(http.StatusNotFound, "the workspace has no run of %.40q", signal)
	}
	days, err := m.finals(snapshot, signal)
	if err != nil {
		return nil, err
	}
	named, err := m.namesIn(snapshot)
	symbol := named.find(text)
	if symbol == 0 && err != nil { // a code is found without them
		return nil, err
	}
	stock := Stock{Symbol: symbol, Name: named[symbol], AsOf: r.AsOf, Kind: r.Kind, History: []Past{}}
	breakdown, known := r.Explain(symbol)
	if known {
		stock.Latest = &breakdown
	}
	for _, d := range days {
		past := Past{Date: d.date}
		if s, scored := slices.BinarySearch(d.symbols, symbol); scored {
			past.Score, past.Rank, known = &d.scores[s], &d.ranks[s], true
		}
		stock.History = append(stock.History, past)
	}
	if !known && stock.Name == "" {
		return nil, refuse(http.StatusNotFound, "no stock has the code or name %.40q", text)
	}
	return stock, nil
}

// find returns the stock of a code, or else the one with the shortest name that contains the text, or else 0.
func (n names) find(text string) (found market.Symbol) {
	if symbol, err := market.ParseSymbol(text); err == nil {
		return symbol
	}
	for _, symbol := range slices.Sorted(maps.Keys(n)) {
		if strings.Contains(strings.ToUpper(n[symbol]), strings.ToUpper(text)) && (found == 0 || len(n[symbol]) < len(n[found])) {
			found = symbol
		}
	}
	return found
}

// finals returns a signal's last finals, oldest first. Only those that are new since the last time are read.
func (m *Monitor) finals(snapshot *store.Snapshot, signal string) ([]*day, error) {
	latest := finalsOf(snapshot, signal)
	var days []*day
	kept := map[string]*day{}
	for _, date := range market.Calendar(slices.Sorted(maps.Keys(latest))).UpTo(market.MaxDate-1, historyDays) {
		p := latest[date]
		if kept[p.Path] = m.histories[signal][p.Path]; kept[p.Path] == nil {
			r, err := snapshot.Run(p)
			if err != nil {
				return nil, err
			}
			kept[p.Path] = &day{date, r.Symbols, r.Scores, r.Ranks}
		}
		days = append(days, kept[p.Path])
	}
	m.histories[signal] = kept
	return days, nil
}
