package backtest

import (
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/portfolio"
)

// Kind is what an entry records.
type Kind string

// The kinds of entry.
const (
	Buy             Kind = "buy"
	Sell            Kind = "sell"
	CorporateAction Kind = "corporate_action"
	WriteOff        Kind = "write_off"
)

// Reason says why an order was not filled, or not in full.
type Reason string

// The reasons.
const (
	Suspended   Reason = "suspended"
	LimitUp     Reason = "limit_up"
	LimitDown   Reason = "limit_down"
	NotSellable Reason = "not_sellable"
	VolumeCap   Reason = "volume_cap"
	NoCash      Reason = "cash"
)

// Reasons lists them in the order in which they are checked. An order that meets several is counted under the first.
var Reasons = []Reason{Suspended, LimitUp, LimitDown, NotSellable, VolumeCap, NoCash}

// Entry is a line of the ledger. An account is its capital plus the Shares and Cash of all its entries.
type Entry struct {
	Date    market.Date
	Symbol  market.Symbol
	Kind    Kind
	Ordered int64           // shares, for an order
	Shares  int64           // the change in the holding
	Price   portfolio.Price // the VWAP; without one, the last close or the new pre_close
	Value   market.Fen      // of the shares traded or written off
	Fees    portfolio.Fees
	Cash    market.Fen // the change in cash
	Blocked Reason
}

// Unfilled returns the value of what an order did not get.
func (e Entry) Unfilled() market.Fen { return e.Price.Of(e.Ordered - max(e.Shares, -e.Shares)) }

var tradesSchema = &dataset.Schema{Name: "trades", Fields: []dataset.Field{
	{Name: "date", Type: dataset.Date}, {Name: "scores", Type: dataset.Text}, {Name: "run", Type: dataset.Text},
	{Name: "symbol", Type: dataset.Symbol}, {Name: "kind", Type: dataset.Text},
	{Name: "ordered", Type: dataset.Integer}, {Name: "shares", Type: dataset.Integer}, {Name: "price"}, {Name: "value"},
	{Name: "commission"}, {Name: "stamp_duty"}, {Name: "slippage"}, {Name: "cash"}, {Name: "blocked", Type: dataset.Text},
}}

// EmitTrades hands over each run's ledger as a table, with money in yuan.
func (r *Result) EmitTrades(emit func(*dataset.Table) error) error {
	for _, run := range r.Runs {
		t := dataset.NewTable(tradesSchema)
		for _, e := range run.Entries {
			t.Append(e.Date, r.Scores, run.Name, e.Symbol, string(e.Kind), e.Ordered, e.Shares,
				float64(e.Price.Amount)/float64(100*e.Price.Shares), e.Value.Yuan(),
				e.Fees.Commission.Yuan(), e.Fees.StampDuty.Yuan(), e.Fees.Slippage.Yuan(), e.Cash.Yuan(), string(e.Blocked))
		}
		if err := emit(t); err != nil {
			return err
		}
	}
	return nil
}
