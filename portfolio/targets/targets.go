// Package targets turns a final and an account's holdings into what is published for the account. It is pure.
// The shares come from portfolio.Trader, as a backtest's do.
package targets

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/market/target"
	"github.com/dailyalpha/dailyalpha/portfolio"
)

// Unpriced flags a holding that has never had a daily bar, such as a fund or a bond. It is no part of the equity.
const Unpriced = "unpriced"

// Mandate is an account with the strategy that it follows.
type Mandate struct {
	Name string
	config.Account
	Trader portfolio.Trader
}

// Vet notes in a set what stands against it, in the final or the holdings, and whether the settings allow that.
func (m Mandate) Vet(set *target.Set, final *run.Run, holdings Holdings) {
	object := func(allowed bool, reason target.Reason, format string, args ...any) {
		if o := (target.Objection{Reason: reason, Detail: fmt.Sprintf(format, args...)}); allowed {
			set.Allowed = append(set.Allowed, o)
		} else {
			set.Status, set.Blocked = target.Blocked, append(set.Blocked, o)
		}
	}
	allows := func(reason target.Reason) bool { return slices.Contains(m.Allow, string(reason)) }
	if latest := holdings.asOf(final.Date); latest.Len() == 0 {
		object(false, target.NoHoldings, "holdings has nothing for this account on or before %s", final.Date)
	} else {
		if set.HoldingsDate = latest.Date(0); set.HoldingsDate < final.Date {
			object(allows(target.StaleHoldings), target.StaleHoldings, "the latest holdings are of %s, not %s", set.HoldingsDate, final.Date)
		}
		if err := latest.check(); err != nil {
			object(false, target.BadHoldings, "%v", err)
		}
	}
	for _, d := range final.Degraded {
		object(allows(target.Degraded) || slices.Contains(m.Allow, string(d.Reason)), target.Degraded, "%s, %s", d.Reason, d.Detail)
	}
	var starters []string
	for _, model := range final.Models {
		if model.Starter {
			starters = append(starters, model.Name)
		}
	}
	if starters != nil {
		object(allows(target.StarterModels), target.StarterModels, "%s came with the binary", strings.Join(starters, ", "))
	}
}

// Market is what targets read of the history, which may be loaded only as it is asked for.
type Market interface {
	// Reach returns a panel with what is needed for a day.
	Reach(day market.Date, needs portfolio.Needs) (*panel.Panel, error)
	// LastCloses returns each stock's last close on or before a day, if it has one.
	LastCloses(day market.Date, symbols []market.Symbol) (map[market.Symbol]market.Fen, error)
}

// Fill gives its status and positions to a set that Vet has not blocked. A holding without a score stays as it is.
func (m Mandate) Fill(set *target.Set, final *run.Run, holdings Holdings, history Market) error {
	needs := m.Trader.Needs()
	p, err := history.Reach(final.Date, portfolio.Needs{Lookback: needs.HoldingDays + 1})
	if err != nil {
		return err
	}
	if _, err := p.Days(final.Date, 1); err != nil {
		return err
	}
	closes := p.Calendar().UpTo(final.Date, needs.HoldingDays+1)
	day := portfolio.Day{Panel: p, Date: final.Date, Symbols: final.Symbols, Scores: final.Scores, Account: holdings.through(closes), KeepUnscored: true}
	if holdings.Date(0) > closes[0] && len(holdings.asOf(holdings.Date(0)).account().Holdings) > 0 {
		set.Caveats = append(set.Caveats, fmt.Sprintf("holdings begin on %s, so what was held then counts as bought then", holdings.Date(0)))
	}
	if err := price(set, &day, history); err != nil {
		return err
	}
	set.Equity, set.Cash = day.Account.Equity().Yuan(), day.Account.Cash.Yuan()
	trader := m.Trader
	if set.Status = target.Trade; !trader.Due(day) {
		set.Status, trader.Strategy = target.Hold, standStill{}
	}
	if day.Panel, err = history.Reach(final.Date, trader.Needs()); err != nil {
		return err
	}
	decision, err := trader.Decide(day)
	if err != nil {
		return err
	}
	record(set, decision)
	return nil
}

// standStill changes nothing, so that a day of holding is valued and flagged as any other.
type standStill struct{}

func (standStill) Needs() portfolio.Needs                     { return portfolio.Needs{Lookback: 1} }
func (standStill) Plan(portfolio.Day) (portfolio.Plan, error) { return portfolio.Plan{}, nil }

// price gives the holdings their last closes, and moves those that have none from the account to the set.
func price(set *target.Set, day *portfolio.Day, history Market) error {
	var symbols []market.Symbol
	for _, h := range day.Account.Holdings {
		symbols = append(symbols, h.Symbol)
	}
	closes, err := history.LastCloses(day.Date, symbols)
	if err != nil {
		return err
	}
	var priced []portfolio.Holding
	for _, h := range day.Account.Holdings {
		if h.Price = closes[h.Symbol]; h.Price > 0 {
			priced = append(priced, h)
		} else {
			set.Positions = append(set.Positions, target.Position{Symbol: h.Symbol, Held: h.Shares, Shares: h.Shares, Flag: Unpriced})
		}
	}
	if day.Account.Holdings = priced; len(set.Positions) > 0 {
		set.Caveats = append(set.Caveats, "holdings that have no daily bars are left out of the equity")
	}
	return nil
}

func record(set *target.Set, decision portfolio.Decision) {
	for _, t := range decision.Targets {
		set.Positions = append(set.Positions, target.Position{
			Symbol: t.Symbol, Held: t.Held, Shares: t.Shares, Weight: t.Weight, Price: t.Price.Yuan(), Flag: string(t.Flag),
		})
	}
	slices.SortFunc(set.Positions, func(a, b target.Position) int { return cmp.Compare(a.Symbol, b.Symbol) })
	set.TrackingError, set.Caveats = decision.TrackingError, append(set.Caveats, decision.Caveats...)
	for _, relaxed := range decision.Relaxed {
		set.Relaxed = append(set.Relaxed, target.Relaxation(relaxed))
	}
}
