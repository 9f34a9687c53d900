//go:build integration

package doctor_test

import (
	"os"
	"testing"
	"time"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/ingest/broker"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/stack"
	"github.com/dailyalpha/dailyalpha/sink"
)

func TestMain(m *testing.M) { os.Exit(stack.Main(m)) }

func TestServersAreCheckedAndLeftAsTheyAre(t *testing.T) {
	d := newDoctor(t)
	database := stack.NewClickHouse(t) // its own, as a wrong password ends it
	d.Settings.Kafka, d.Settings.ClickHouse = stack.SharedKafka(t).Settings(t), database.Settings(t)
	d.Settings.Sinks, d.Settings.Signals = []string{config.KafkaSink, config.ClickHouseSink}, nil
	for range 2 { // the second would see whatever the first had made
		findings := d.Run(t.Context())
		expect(t, findings, "brokers", "ok: answers")
		expect(t, findings, "topics", "warning: daily_bars does not exist", "warning: does not exist yet", "warning: .finals does not exist yet")
		expect(t, findings, "database", "warning: lacks this build's tables")
	}

	client := must.Get(broker.Dial(t.Context(), d.Settings.Kafka))
	defer client.Close()
	must.Get(client.EnsureTopic(t.Context(), d.Settings.Kafka.TopicPrefix+"daily_bars", 2))
	must.Get(sink.NewKafka(t.Context(), client, d.Settings.Kafka.ScoresTopic))
	must.Do(must.Get(sink.NewClickHouse(t.Context(), d.Settings.ClickHouse, time.Hour)).Close())
	findings := d.Run(t.Context())
	expect(t, findings, "topics", "ok: daily_bars")
	expect(t, findings, "database", "ok: has this build's tables")

	d.Settings.Targets = config.Targets{Topic: d.Settings.Kafka.ScoresTopic + ".targets", Accounts: map[string]config.Account{"fund": {}}}
	expect(t, d.Run(t.Context()), "topics", "warning: .targets does not exist yet", "ok: daily_bars")
	must.Get(client.EnsureTopic(t.Context(), d.Settings.Targets.Topic, 1))
	expect(t, d.Run(t.Context()), "topics", "ok: .targets")

	database.Query(t, d.Settings.ClickHouse.Database, "INSERT INTO migrations (version) VALUES (999)")
	expect(t, d.Run(t.Context()), "database", "failure: upgrade dailyalpha")
	d.Settings.ClickHouse.User, d.Settings.ClickHouse.Password = stack.User, stack.SecretOf(t, "another")
	expect(t, d.Run(t.Context()), "database", "failure: clickhouse.user and its password")
}
