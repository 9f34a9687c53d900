package service

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/internal/memfeed"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/target"
	"github.com/dailyalpha/dailyalpha/sink"
	"github.com/dailyalpha/dailyalpha/store"
)

const fund = "fund"

// SetupWithFund has one signal, and an account that holds its best five. It is exported for the comparison with backtests.
func SetupWithFund(t testing.TB, tables ...*dataset.Table) Setup {
	setup := newSetup(t, tables...)
	setup.Settings.Signals = map[string]config.Signal{signal: setup.Settings.Signals[signal]}
	setup.Settings.Portfolio.Strategies["five"] = config.Strategy{Rule: config.TopRule, Rebalance: config.Daily, Stocks: 5, Turnover: 2}
	setup.Settings.Targets.Accounts = map[string]config.Account{fund: {Signal: signal, Strategy: "five"}}
	return setup
}

// holdingsOn returns the fund's cash, and 1,000 shares of each of some stocks.
func holdingsOn(day market.Date, cash float64, symbols ...market.Symbol) *dataset.Table {
	t := dataset.NewTable(dataset.Holdings)
	for _, symbol := range symbols {
		t.Append(day, fund, symbol, 1000.0)
	}
	t.Append(day, fund, market.Cash, cash)
	return t
}

// stock returns one of those that have a score today.
func stock(t *testing.T, i int) market.Symbol { return batchFinal(t, today).Symbols[i] }

// targetsIn returns a workspace's targets in order of publication.
func targetsIn(setup Setup) (all []target.Publication) {
	snapshot := must.Get(setup.Workspace.Snapshot())
	for _, p := range snapshot.Targets {
		all = append(all, must.Get(snapshot.ReadTargets(p)))
	}
	return all
}

// targetsOn scores a day in batch, and returns the last targets published.
func targetsOn(setup Setup, day market.Date) target.Publication {
	scoreDay(setup, day)
	all := targetsIn(setup)
	return all[len(all)-1]
}

func reasonsOf(objections []target.Objection) (all []target.Reason) {
	for _, o := range objections {
		all = append(all, o.Reason)
	}
	return all
}

// memoryTargets keeps what it is sent.
type memoryTargets struct {
	down atomic.Bool
	mu   sync.Mutex
	sent []target.Publication
}

func (*memoryTargets) Name() string { return config.KafkaSink }
func (*memoryTargets) Close() error { return nil }

func (s *memoryTargets) Send(_ context.Context, p target.Publication) error {
	if s.down.Load() {
		return errors.New("down")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sent = append(s.sent, p)
	return nil
}

func (s *memoryTargets) Finals(context.Context, market.Date) (map[sink.Key]string, error) {
	ids := map[sink.Key]string{}
	for _, p := range s.all() {
		ids[sink.Key{Signal: p.Account, Date: p.Date}] = p.ID
	}
	return ids, nil
}

func (s *memoryTargets) all() []target.Publication {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.sent)
}

// fundDesk is a desk with the fund, whose history ends yesterday.
type fundDesk struct {
	*desk
	orders *memoryTargets
}

func openFundDesk(t *testing.T) fundDesk {
	return newFundDesk(t, SetupWithFund(t, simulated.Until(days[historyDays-1])...), &memfeed.Log{}, &memoryTargets{})
}

func newFundDesk(t *testing.T, setup Setup, log *memfeed.Log, orders *memoryTargets) fundDesk {
	d := fundDesk{newDesk(t, setup, log), orders}
	d.TargetSinks, d.Watch = []sink.Targets{orders}, NewWatch()
	return d
}

// settle sends tables and lets the quiet period pass.
func (d fundDesk) settle(tables ...*dataset.Table) {
	d.send(tables...)
	d.wait(quiet)
}

// receive waits until the sink has so many sets and that is recorded, and returns the last. It must have no more.
func (d fundDesk) receive(count int) target.Publication {
	d.t.Helper()
	must.Eventually(d.t, "targets", func() bool {
		return len(d.orders.all()) >= count &&
			!slices.ContainsFunc(must.Get(d.Workspace.Snapshot()).Targets, func(p store.Publication) bool { return len(p.Owed) > 0 })
	})
	all := d.orders.all()
	if len(all) != count {
		d.t.Fatalf("the sink has %d sets, and want %d: %+v", len(all), count, all[len(all)-1].Header)
	}
	return all[count-1]
}
