package store

import (
	"encoding/json"
	"fmt"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/market/target"
)

const targetsDir = "targets"

// targetsSchema repeats the set's identity in each row, so that a folder of them reads as one table.
var targetsSchema = &dataset.Schema{Name: "targets", Fields: []dataset.Field{
	{Name: "date", Type: dataset.Date}, {Name: "trade_date", Type: dataset.Date}, {Name: "account", Type: dataset.Text},
	{Name: "id", Type: dataset.Text}, {Name: "run_id", Type: dataset.Text},
	{Name: "status", Type: dataset.Text}, {Name: "blocked", Type: dataset.Text, Nullable: true},
	{Name: "symbol", Type: dataset.Symbol, Nullable: true},
	{Name: "held", Type: dataset.Integer, Nullable: true}, {Name: "shares", Type: dataset.Integer, Nullable: true},
	{Name: "weight", Nullable: true}, {Name: "price", Nullable: true}, {Name: "flag", Type: dataset.Text, Nullable: true},
}}

// TargetsSlot returns the slot of an account's targets from a day's final.
func TargetsSlot(account string, day market.Date) Slot {
	return Slot{Account: account, Date: day, Kind: run.Final}
}

// TargetsTable has a row for each position. A set without any has one row without a symbol, so that a block shows.
func TargetsTable(s *target.Set) *dataset.Table {
	t, head := dataset.NewTable(targetsSchema), []any{s.Date, s.TradeDate, s.Account, s.ID, s.RunID, string(s.Status), s.WhyBlocked()}
	for _, p := range s.Positions {
		t.Append(append(head, p.Symbol, p.Held, p.Shares, p.Weight, p.Price, p.Flag)...)
	}
	if len(s.Positions) == 0 {
		t.Append(head...)
	}
	return t
}

// PublishTargets is Publish for a set of targets. It records which set this one replaces.
func (tx *Tx) PublishTargets(s *target.Set, sinks []string) error {
	header, err := json.Marshal(s.Header)
	if err != nil {
		return err
	}
	p := Publication{Slot: TargetsSlot(s.Account, s.Date), RunID: s.ID}
	if p.Path, err = tx.stage(fmt.Sprintf("%s/%s/%s", targetsDir, s.Account, s.Date), TargetsTable(s), string(header)); err != nil {
		return err
	}
	tx.Update(func(m *Manifest) {
		if latest := m.Targets.Latest(p.Slot); latest != nil {
			p.Replaces = latest.RunID
		}
		m.Targets.offer(p, sinks)
	})
	return nil
}

// Require makes the commit fail, and change nothing, unless a check passes on the manifest as it is then.
func (tx *Tx) Require(check func(*Manifest) error) { tx.change(check) }

// ReadTargets reads one of the manifest's Targets.
func (s *Snapshot) ReadTargets(p Publication) (target.Publication, error) {
	t, header, err := readTable(targetsSchema, p.Path, s.workspace.places(p.Path))
	if err != nil {
		return target.Publication{}, err
	}
	set := &target.Set{Positions: []target.Position{}}
	if err := json.Unmarshal([]byte(header), &set.Header); err != nil {
		return target.Publication{}, fmt.Errorf("%s: %w", p.Path, err)
	}
	for row, symbol := range t.Ints("symbol") {
		if symbol != dataset.Null {
			set.Positions = append(set.Positions, target.Position{
				Symbol: market.Symbol(symbol), Held: t.Ints("held")[row], Shares: t.Ints("shares")[row],
				Weight: t.Numbers("weight")[row], Price: t.Numbers("price")[row], Flag: t.Texts("flag")[row],
			})
		}
	}
	return target.Publication{PublishedAt: p.At, Replaces: p.Replaces, Set: set}, nil
}
