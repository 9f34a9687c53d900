//go:build integration

package sink

import (
	"encoding/json"
	"maps"
	"os"
	"reflect"
	"regexp"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/dailyalpha/dailyalpha/ingest/broker"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/stack"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/market/target"
)

// targetsPage returns the code blocks in one language of docs/targets.md.
func targetsPage(language string) (blocks []string) {
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllSubmatch(must.Get(os.ReadFile("../docs/targets.md")), -1) {
		blocks = append(blocks, string(match[1]))
	}
	return blocks
}

// documentedTargets returns the page's set, and a block that withdraws it.
func documentedTargets() (trade, block target.Publication) {
	must.Do(json.Unmarshal([]byte(targetsPage("json")[0]), &trade))
	block = target.Publication{PublishedAt: trade.PublishedAt.Add(time.Hour), Replaces: trade.ID, Set: &target.Set{Header: trade.Header}}
	block.ID, block.Status, block.Blocked, block.HoldingsDate = "block", target.Blocked, []target.Objection{{Reason: target.Degraded}}, 0
	return trade, block
}

func expectLatestTargets(t *testing.T, s Targets, p target.Publication) {
	t.Helper()
	if got := must.Get(s.Finals(t.Context(), p.Date)); !maps.Equal(got, map[Key]string{{p.Account, p.Date}: p.ID}) {
		t.Errorf("the latest are %v, and want %s", got, p.ID)
	}
}

func TestTargetsOnKafkaAreAsDocumented(t *testing.T) {
	settings := stack.SharedKafka(t).Settings(t)
	client, topic := must.Get(broker.Dial(t.Context(), settings)), settings.TopicPrefix+"targets"
	defer client.Close()
	s := NewKafkaTargets(client, topic)
	trade, block := documentedTargets()
	for _, p := range []target.Publication{trade, block, trade} {
		must.Do(s.Send(t.Context(), p))
	}
	expectLatestTargets(t, s, block)

	peer := must.Get(kgo.NewClient(kgo.SeedBrokers(settings.Brokers...), kgo.ConsumeTopics(topic)))
	defer peer.Close()
	var got, want map[string]any
	record := peer.PollRecords(t.Context(), 1).Records()[0]
	must.Do(json.Unmarshal(record.Value, &got))
	must.Do(json.Unmarshal([]byte(targetsPage("json")[0]), &want))
	if !reflect.DeepEqual(got, want) || string(record.Key) != trade.Account {
		t.Errorf("got %s under the key %s", record.Value, record.Key)
	}
}

func TestViewsShowWholeTargetsUntilABlockWithdrawsThem(t *testing.T) {
	d, final := newDatabase(t, stack.SharedClickHouse(t)), publish(sample("alpha10", day, run.Final, 10, 1), 0)
	send(t, d.open(), final)
	for _, name := range []string{"targets_latest", "targets_history", "target_sets_latest", "target_sets_history", "targets", "target_sets"} {
		d.query("DROP TABLE " + name) // as a build without targets left it
	}
	d.query("TRUNCATE TABLE migrations")
	d.query("INSERT INTO migrations (version) VALUES (1)")
	s, queries := must.Get(NewClickHouseTargets(d.settings)), targetsPage("sql")
	defer func() { must.Do(s.Close()) }()
	trade, block := documentedTargets()
	must.Do(s.Send(t.Context(), trade))
	must.Do(s.Send(t.Context(), trade))
	d.subject().expect(t, final)

	halfWritten := trade
	halfWritten.PublishedAt = trade.PublishedAt.Add(time.Minute)
	must.Do(s.(clickHouseTargets).insertPositions(t.Context(), halfWritten))
	d.expectRows(queries[0], trade.ID+"\ttrade\t[]\t"+trade.Replaces)
	d.expectRows(queries[1], "600000.SH\t-8300")
	expectLatestTargets(t, s, trade)

	must.Do(s.Send(t.Context(), block))
	must.Do(s.Send(t.Context(), trade))
	d.expectRows(queries[0], "block\tblocked\t['degraded']\t"+trade.ID)
	d.expectRows(queries[1], "")
	d.expectRows("SELECT count() FROM targets_history", "1")
	expectLatestTargets(t, s, block)
}
