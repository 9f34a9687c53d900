package sink

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/target"
)

const (
	setColumns   = "date, account, published_at, id, trade_date, status"
	targetsTable = "targets (" + setColumns + ", symbol, held, shares, weight, price, flag)"
	setsTable    = "target_sets (" + setColumns + `, replaces, run_id, signal, strategy, holdings_date, positions, equity, cash,
blocked, blocked_details, allowed, allowed_details, predicted_tracking_error, relaxed, relaxed_from, relaxed_to, caveats)`
)

// As for finals, the rows are counted because a replica can have a set's row before it has the positions.
const latestSetsQuery = `SELECT toString(account), toInt32(date), id FROM %[1]s.target_sets_latest
WHERE date >= toDate('%[2]s') AND (positions = 0 OR (account, date, id, positions) IN (
    SELECT account, date, id, toUInt32(count()) FROM %[1]s.targets_latest WHERE date >= toDate('%[2]s') GROUP BY account, date, id))`

type clickHouseTargets struct{ *clickHouseSink }

// NewClickHouseTargets returns a sink with connections of its own.
func NewClickHouseTargets(settings config.ClickHouse) (Targets, error) {
	s, err := openClickHouse(settings, time.Hour) // no preview is written
	if err != nil {
		return nil, fmt.Errorf("clickhouse: %w", err)
	}
	return clickHouseTargets{s}, nil
}

func (s clickHouseTargets) Send(ctx context.Context, p target.Publication) error {
	if err := checkTargets(p); err != nil {
		return err
	}
	return s.call(ctx, func(ctx context.Context) error {
		if err := s.insertPositions(ctx, p); err != nil {
			return fmt.Errorf("writing targets: %w", err)
		}
		if err := s.insertSet(ctx, p); err != nil {
			return fmt.Errorf("writing target_sets: %w", err)
		}
		return nil
	})
}

func (s clickHouseTargets) Finals(ctx context.Context, since market.Date) (map[Key]string, error) {
	return s.latest(ctx, latestSetsQuery, since)
}

// setRow returns the values of setColumns, and then some more.
func setRow(p target.Publication, more ...any) []any {
	return slices.Concat([]any{p.Date.UTC(), p.Account, p.PublishedAt, p.ID, p.TradeDate.UTC(), string(p.Status)}, more)
}

func (s clickHouseTargets) insertPositions(ctx context.Context, p target.Publication) error {
	return s.insert(ctx, targetsTable, len(p.Positions), func(i int) []any {
		one := p.Positions[i]
		return setRow(p, one.Symbol.String(), one.Held, one.Shares, one.Weight, one.Price, one.Flag)
	})
}

func (s clickHouseTargets) insertSet(ctx context.Context, p target.Publication) error {
	var holdingsDate *time.Time
	if p.HoldingsDate != 0 {
		holdingsDate = new(p.HoldingsDate.UTC())
	}
	reason, detail := func(o target.Objection) string { return string(o.Reason) }, func(o target.Objection) string { return o.Detail }
	row := setRow(p, p.Replaces, p.RunID, p.Signal, p.Strategy, holdingsDate, uint32(len(p.Positions)), p.Equity, p.Cash,
		fieldOf(p.Blocked, reason), fieldOf(p.Blocked, detail), fieldOf(p.Allowed, reason), fieldOf(p.Allowed, detail),
		p.TrackingError,
		fieldOf(p.Relaxed, func(r target.Relaxation) string { return r.Limit }),
		fieldOf(p.Relaxed, func(r target.Relaxation) float64 { return r.From }),
		fieldOf(p.Relaxed, func(r target.Relaxation) float64 { return r.To }),
		p.Caveats,
	)
	return s.insert(ctx, setsTable, 1, func(int) []any { return row })
}
