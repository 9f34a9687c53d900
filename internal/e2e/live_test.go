//go:build integration

package e2e

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/rig"
	"github.com/dailyalpha/dailyalpha/internal/stack"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

func TestAReplayThroughServeLandsAsBatchDoes(t *testing.T) {
	kafka, clickHouse := stack.SharedKafka(t), stack.SharedClickHouse(t)
	days := simulated.Days[historyDays : historyDays+6]
	source := connect(t, rig.NewDesk(t, append(simulated.Until(market.MaxDate), simulated.Minutes(days[5], 60))...), kafka, clickHouse)
	want := batchFinals(source, days[0], days[5])
	requireFinals(t, want, source, source.Listen(t), clickHouse) // batch writes to all three sinks too

	live := connect(t, rig.NewDesk(t, simulated.Until(days[0]-1)...), kafka, clickHouse)
	source.Settings.Kafka = live.Settings.Kafka
	listener, engine := live.Listen(t), live.Serve()
	source.Run("replay", "--from", days[0].String(), "--to", days[2].String(), "--format", "json")
	source.Run("replay", "--from", days[3].String(), "--to", days[5].String())
	requireFinals(t, want, live, listener, clickHouse)
	listener.Await(t, "the 15:00 preview", func(m rig.Message) bool { return m.Kind == "preview" && m.AsOf.Equal(days[5].Close()) })
	if out := live.Run("verify", "--from", days[0].String()).Output(); strings.Count(out, "the same, bit for bit") != len(days) {
		t.Errorf("verify beside serve says: %s", out)
	}
	engine.Terminate(t)
}

func TestTheStandbyTakesOverAndMissesNoFinal(t *testing.T) {
	kafka, clickHouse := stack.SharedKafka(t), stack.SharedClickHouse(t)
	days := simulated.Days[historyDays : historyDays+5]
	want := batchFinals(rig.NewDesk(t, simulated.Until(market.MaxDate)...), days[0], days[4])
	first := connect(t, rig.NewDesk(t, simulated.Until(days[0]-1)...), kafka, clickHouse)
	first.Settings.Live.Election = first.Settings.Kafka.TopicPrefix + "election"
	second, feed, listener := first.CopyTo(t.TempDir()), first.Feed(true), first.Listen(t)
	leader := first.Serve()
	leader.Await(t, "elected")
	standby := second.Serve()
	send(t, feed, append(simulated.On(days[0], 0), simulated.On(days[1], 0)...)...)
	standby.Await(t, want[days[1].String()].ID)
	must.Eventually(t, "the leader to record its deliveries", func() bool {
		published := first.Snapshot().Publications
		return len(published) == 2 && len(published[1].Sent) == 2
	})

	leader.Kill()
	killed := time.Now()
	send(t, feed, append(simulated.On(days[2], 0), simulated.On(days[3], 0)...)...)
	took := listener.Await(t, "the standby", func(m rig.Message) bool { return m.Date == days[2].String() }).Arrived.Sub(killed)
	if t.Logf("the standby published %.1f s after the kill", took.Seconds()); took > 15*time.Second {
		t.Error("that is over 15 s")
	}
	send(t, feed, simulated.On(days[4], 0)...)
	requireFinals(t, want, first, listener, clickHouse)
	if got := len(listener.Messages()); got != len(days) {
		t.Errorf("%d messages for %d finals", got, len(days))
	}
	standby.Terminate(t)
}

func TestExpiredOffsetsStopTheEngineUntilTheGapIsAccepted(t *testing.T) {
	day := simulated.Days[historyDays]
	desk := connect(t, rig.NewDesk(t, simulated.Until(day-1)...), stack.SharedKafka(t), stack.SharedClickHouse(t))
	feed, states := desk.Feed(false), simulated.Table(dataset.IndexStates)
	send(t, feed, simulated.On(day, 0)...)
	engine := desk.Serve()
	engine.Await(t, "\tfinal")
	engine.Terminate(t)

	send(t, feed, states.Slice(historyDays+1, historyDays+4))
	client := must.Get(kgo.NewClient(kgo.SeedBrokers(desk.Settings.Kafka.Brokers...)))
	defer client.Close()
	var expire kadm.Offsets
	expire.AddOffset(feed.TopicPrefix+"index_states", 0, 3, -1)
	must.Do(must.Get(kadm.NewClient(client).DeleteRecords(context.Background(), expire)).Error())
	if engine = desk.Start("serve"); engine.Succeeds() || !strings.Contains(engine.Output(), "index_states") || !strings.Contains(engine.Output(), "--accept-gaps") {
		t.Fatalf("it said: %s", engine.Output())
	}
	engine = desk.Start("serve", "--accept-gaps")
	send(t, feed, simulated.On(simulated.Days[historyDays+1], 0)...)
	engine.Await(t, simulated.Days[historyDays+1].String()+" 15:00")
	engine.Terminate(t)
}
