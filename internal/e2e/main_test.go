//go:build integration

package e2e

import (
	"context"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/rig"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/internal/stack"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/service"
)

func TestMain(m *testing.M) { os.Exit(stack.Main(m)) }

const historyDays = 60

var simulated = sim.New(sim.Options{Seed: 3, Stocks: 120, Days: historyDays + 30})

func connect(t *testing.T, d *rig.Desk, kafka *stack.Kafka, clickHouse *stack.ClickHouse) *rig.Desk {
	d.Settings.Kafka, d.Settings.ClickHouse = kafka.Settings(t), clickHouse.Settings(t)
	d.Settings.Sinks = []string{config.Parquet, config.ClickHouseSink, config.KafkaSink}
	d.Settings.Live.Quiet, d.Settings.Live.PreviewQuiet = 500*time.Millisecond, 200*time.Millisecond
	return d
}

// batchFinals scores a desk in batch and returns the default signal's finals by date.
func batchFinals(d *rig.Desk, from, to market.Date) map[string]*run.Run {
	d.Run("score", "--from", from.String(), "--to", to.String())
	snapshot, finals := d.Snapshot(), map[string]*run.Run{}
	for _, p := range snapshot.Publications {
		if p.Signal == config.DefaultSignal && p.Date >= from && p.Date <= to {
			finals[p.Date.String()] = must.Get(snapshot.Run(p))
		}
	}
	return finals
}

// send goes on trying through an outage of Kafka.
func send(t *testing.T, feed *service.FeedWriter, tables ...*dataset.Table) {
	for _, table := range tables {
		must.Eventually(t, "Kafka to take a table", func() bool { return feed.Send(context.Background(), table) == nil })
	}
}

// requireFinals waits until both sinks show exactly the wanted finals, and then compares every bit.
func requireFinals(t *testing.T, want map[string]*run.Run, d *rig.Desk, listener *rig.Listener, clickHouse *stack.ClickHouse) {
	t.Helper()
	query := func(sql string) string { return clickHouse.Query(t, d.Settings.ClickHouse.Database, sql) }
	for date, r := range want {
		must.Eventually(t, "the final of "+date+" on Kafka", func() bool { return listener.Finals()[date].ID == r.ID })
		must.Eventually(t, "the final of "+date+" in ClickHouse", func() bool {
			return strings.Contains(query("SELECT run_id FROM runs_latest WHERE kind = 'final' AND date = '"+date+"'"), r.ID)
		})
	}
	onKafka := listener.Finals()
	rows := strings.Split(strings.TrimSpace(query(
		"SELECT date, symbol, reinterpretAsUInt64(score), rank FROM scores_latest WHERE kind = 'final' ORDER BY date, symbol")), "\n")
	var wantRows []string
	for date, r := range want {
		message := onKafka[date]
		for s, symbol := range r.Symbols {
			wantRows = append(wantRows, fmt.Sprintf("%s\t%s\t%d\t%d", date, symbol, math.Float64bits(r.Scores[s]), r.Ranks[s]))
			if message.Symbol[s] != symbol.String() || message.Score[s] != r.Scores[s] || message.Rank[s] != int(r.Ranks[s]) {
				t.Fatalf("on Kafka %s differs on %s", symbol, date)
			}
		}
	}
	if slices.Sort(wantRows); !slices.Equal(rows, wantRows) || len(onKafka) != len(want) {
		t.Fatalf("ClickHouse has %d rows and Kafka %d finals, which are not the %d rows of batch's %d", len(rows), len(onKafka), len(wantRows), len(want))
	}
	t.Logf("%d finals, %d scores: the same bits in batch, on Kafka and in ClickHouse", len(want), len(wantRows))
}
