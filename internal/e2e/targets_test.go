//go:build integration

package e2e

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/rig"
	"github.com/dailyalpha/dailyalpha/internal/stack"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/target"
)

func TestTargetsReachBothSinksAcrossAKill(t *testing.T) {
	day, clickHouse, holdings := simulated.Days[historyDays], stack.SharedClickHouse(t), dataset.NewTable(dataset.Holdings)
	holdings.Append(day, "fund", market.Cash, 1e7)
	batch, live := rig.NewDesk(t, append(simulated.Until(day), holdings)...), rig.NewDesk(t, simulated.Until(day-1)...)
	for _, d := range []*rig.Desk{batch, live} {
		d.Settings.Signals = map[string]config.Signal{"mine": config.NewSignal("gbdt")}
		d.Settings.Targets.Accounts = map[string]config.Account{"fund": {Signal: "mine", Strategy: "top100", Allow: []string{"starter_models", "degraded"}}}
	}
	batch.Run("score")
	want := must.Get(batch.Snapshot().ReadTargets(batch.Snapshot().Targets[0]))

	connect(t, live, stack.SharedKafka(t), clickHouse)
	live.Settings.Targets.Topic = live.Settings.Kafka.TopicPrefix + "targets"
	feed, engine := live.Feed(false), live.Serve()
	send(t, feed, simulated.On(day, 0)...)
	engine.Await(t, "targets are blocked")
	engine.Kill()
	send(t, feed, holdings)
	engine = live.Serve()
	must.Eventually(t, "both sinks", func() bool {
		all := live.Snapshot().Targets
		return len(all) == 2 && len(all[1].Sent) == 2
	})
	engine.Terminate(t)

	peer := must.Get(kgo.NewClient(kgo.SeedBrokers(live.Settings.Kafka.Brokers...), kgo.ConsumeTopics(live.Settings.Targets.Topic), kgo.FetchMaxWait(time.Second)))
	defer peer.Close()
	var blocked, got target.Publication
	for got.Set == nil || got.Status == target.Blocked { // the kill may bring the block twice
		blocked, got = got, target.Publication{}
		must.Do(json.Unmarshal(peer.PollRecords(t.Context(), 1).Records()[0].Value, &got))
	}
	if !reflect.DeepEqual(got.Set, want.Set) || len(got.Positions) < 90 || got.Replaces != blocked.ID || blocked.Blocked[0].Reason != target.NoHoldings {
		t.Fatalf("Kafka has %+v after %+v, and batch %+v", got.Set, blocked.Set, want.Set)
	}
	var rows []string
	for _, p := range want.Positions {
		rows = append(rows, fmt.Sprintf("%s\t%s\t%s\t%d\t%v", want.ID, want.TradeDate, p.Symbol, p.Shares, p.Weight))
	}
	query := "SELECT id, trade_date, symbol, shares, weight FROM targets_latest ORDER BY symbol"
	if got := clickHouse.Query(t, live.Settings.ClickHouse.Database, query); got != strings.Join(rows, "\n") {
		t.Errorf("ClickHouse has\n%s", got)
	}
}
