package service

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/target"
	"github.com/dailyalpha/dailyalpha/portfolio"
	"github.com/dailyalpha/dailyalpha/portfolio/targets"
	"github.com/dailyalpha/dailyalpha/store"
)

const guessedTradeDate = "the calendar dataset does not reach the trade date, so a holiday may be taken for one"

// targetSource reads from one snapshot what targets need, and no sooner: only a day that trades loads a strategy's history.
type targetSource struct {
	snapshot *store.Snapshot
	history  *History
	reach    Reach                     // the furthest asked for, so that one account does not make the history forget another's
	holdings map[string]*dataset.Table // by piece
	unread   error                     // the first error from the workspace
}

// targets returns an account's sealed set from a final.
func (s *targetSource) targets(m targets.Mandate, final store.Publication) *target.Set {
	set := &target.Set{Header: target.Header{
		Account: m.Name, Date: final.Date, TradeDate: market.Calendar{}.NextOpen(final.Date), Signal: m.Signal, RunID: final.RunID, Strategy: m.Strategy,
	}}
	if err := s.fill(set, m, final); err != nil {
		set.Status, set.Blocked = target.Blocked, append(set.Blocked, target.Objection{Reason: target.Failed, Detail: err.Error()})
		set.Positions, set.Relaxed, set.Equity, set.Cash, set.TrackingError = nil, nil, 0, 0, 0
		_ = set.Seal() // it has no number left that could fail
	}
	return set
}

func (s *targetSource) fill(set *target.Set, m targets.Mandate, final store.Publication) (err error) {
	defer func() { // a fault in a strategy must not end the process that scores
		if fault := recover(); fault != nil {
			err = fmt.Errorf("the strategy crashed: %v", fault)
		}
	}()
	p, err := s.Reach(final.Date, portfolio.Needs{Lookback: 1})
	if err != nil {
		return err
	}
	set.TradeDate = p.Calendar().NextOpen(final.Date)
	if !slices.ContainsFunc(s.snapshot.Pieces(dataset.Calendar), func(piece store.Piece) bool { return piece.Last >= set.TradeDate }) {
		set.Caveats = append(set.Caveats, guessedTradeDate)
	}
	r, err := s.snapshot.Run(final)
	if err != nil {
		return s.noted(err)
	}
	holdings, err := s.holdingsOf(m.Name, final.Date, m.Trader.Needs().HoldingDays)
	if err != nil {
		return err
	}
	if m.Vet(set, r, holdings); set.Status != target.Blocked {
		if err := m.Fill(set, r, holdings, s); err != nil {
			return err
		}
	}
	return set.Seal()
}

func (s *targetSource) noted(err error) error {
	s.unread = cmp.Or(s.unread, err)
	return err
}

// holdingsOf returns an account's records up to a day. It reads back month by month until it has one from before so
// many earlier closes, or there are no more.
func (s *targetSource) holdingsOf(account string, day market.Date, closes int) (targets.Holdings, error) {
	// So many trading days never take more than twice as many days and a long holiday.
	since, found := day-market.Date(2*closes+min(closes, 1)*panel.QuorumDays), dataset.NewTable(dataset.Holdings)
	for _, piece := range slices.Backward(s.snapshot.Pieces(dataset.Holdings)) {
		if found.Len() > 0 && found.Date(0) <= since {
			break
		}
		if piece.First > day {
			continue
		}
		t, err := s.read(piece)
		if err != nil {
			return targets.Holdings{}, err
		}
		t = t.Between(0, day)
		accounts := t.Texts("account")
		found = dataset.Concat(dataset.Holdings, t.Filter(func(row int) bool { return accounts[row] == account }), found)
	}
	return targets.Holdings{Table: found}, nil
}

func (s *targetSource) read(piece store.Piece) (*dataset.Table, error) {
	if s.holdings[piece.Name] == nil {
		t, err := s.snapshot.Read(piece)
		if err != nil {
			return nil, s.noted(err)
		}
		s.holdings[piece.Name] = t
	}
	return s.holdings[piece.Name], nil
}

// Reach loads the next day too, as a backtest does: without a calendar, only its bars tell the trade date.
func (s *targetSource) Reach(day market.Date, needs portfolio.Needs) (*panel.Panel, error) {
	if s.history == nil {
		history, err := openHistory(s.snapshot)
		if err != nil {
			return nil, s.noted(err)
		}
		s.history = history
	}
	s.reach = Reach{Back: max(s.reach.Back, needs.Lookback), Ahead: 1, Inputs: needs.Inputs}
	return s.history.Panel, s.noted(s.history.Cover(day, day, s.reach))
}

// LastCloses goes back through the stored bars for the stocks that did not trade on the day, however long it takes.
func (s *targetSource) LastCloses(day market.Date, symbols []market.Symbol) (map[market.Symbol]market.Fen, error) {
	closes, lacking, bars := map[market.Symbol]market.Fen{}, map[market.Symbol]bool{}, s.history.Panel.Bars(day)
	for _, symbol := range symbols {
		if row, traded := slices.BinarySearch(bars.Symbols, symbol); traded {
			closes[symbol] = market.ToFen(bars.Close[row])
		} else if symbol.IsAShare() {
			lacking[symbol] = true
		}
	}
	for _, piece := range slices.Backward(s.snapshot.Pieces(dataset.DailyBars)) {
		if len(lacking) == 0 || piece.First > day {
			continue
		}
		t, err := s.snapshot.Read(piece)
		if err != nil {
			return nil, s.noted(err)
		}
		t = t.Between(0, day)
		prices, volumes := t.Numbers("close"), t.Numbers("volume")
		for row, code := range slices.Backward(t.Ints("symbol")) {
			if symbol := market.Symbol(code); volumes[row] > 0 && lacking[symbol] {
				closes[symbol] = market.ToFen(prices[row])
				delete(lacking, symbol)
			}
		}
	}
	return closes, nil
}
