package backtest

import (
	"math"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/portfolio"
	"github.com/dailyalpha/dailyalpha/research/scores"
)

// evening is what every account is told at a close. It may have no scores.
type evening struct {
	scores.Day
	panel        *panel.Panel
	keepUnscored bool
}

// Rebalance is a decision, without its targets.
type Rebalance struct {
	TradeDate market.Date `json:"trade_date"`
	portfolio.Notes
	// Flagged counts the holdings that the strategy could not change.
	Flagged int `json:"flagged,omitempty"`
}

// closing is an account at the end of a day.
type closing struct {
	opening, equity, cash market.Fen
	stocks                int
	entries               []Entry
	rebalanced            bool    // from earlier holdings, which the first purchase is not
	predicted             float64 // the tracking error of the last decision, or NaN
}

// account is one variant's ledger, with its trader and its record.
type account struct {
	Variant
	ledger    *ledger
	trader    portfolio.Trader
	targets   []portfolio.Target // for the next day
	predicted float64
	decisions []Rebalance
	closings  []closing
	caveats   caveats
}

func newAccount(v Variant, rules config.Portfolio) *account {
	trader := portfolio.Trader{Strategy: v.Strategy, Rebalance: v.Settings.Rebalance, Costs: rules.Costs}
	return &account{Variant: v, ledger: newLedger(rules), trader: trader, predicted: math.NaN()}
}

func (a *account) trade(s session) {
	c := closing{opening: a.ledger.Equity(), rebalanced: a.targets != nil && len(a.ledger.Holdings) > 0, predicted: a.predicted}
	c.entries, a.targets = a.ledger.advance(s, a.targets), nil
	c.equity, c.cash, c.stocks = a.ledger.Equity(), a.ledger.Cash, len(a.ledger.Holdings)
	a.closings = append(a.closings, c)
}

func (a *account) decide(e evening) error {
	day := portfolio.Day{Panel: e.panel, Date: e.Date, Symbols: e.Symbols, Scores: e.Scores, Account: a.ledger.Account, KeepUnscored: e.keepUnscored}
	if !a.trader.Due(day) {
		return nil
	}
	if len(day.Symbols) == 0 {
		a.caveats.add("a rebalance was skipped, as the close before it has no scores", e.Date)
		return nil
	}
	decision, err := a.trader.Decide(day)
	if err != nil {
		return err
	}
	for _, text := range decision.Caveats {
		a.caveats.add(text, e.Date)
	}
	r := Rebalance{TradeDate: decision.TradeDate, TrackingError: decision.TrackingError, Relaxed: decision.Relaxed}
	for _, target := range decision.Targets {
		if target.Flag != "" {
			r.Flagged++
		}
	}
	if a.targets, a.decisions = decision.Targets, append(a.decisions, r); decision.TrackingError > 0 {
		a.predicted = decision.TrackingError
	}
	return nil
}
