//go:build integration

package broker_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/dailyalpha/dailyalpha/ingest/broker"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/stack"
)

func TestClientsOutlastABrokerRestart(t *testing.T) {
	t.Parallel()
	server := stack.NewKafka(t, stack.KafkaOptions{})
	c := connect(t, server.Settings(t))
	topic, values := c.topic("bars", 1), numbered("v", 30)
	leader := newBallot(c).stand(c.settings)
	eventually(t, "the candidate leads", leader.leading.Load)
	must.Do(c.client.Produce(t.Context(), topic, recordsFor(0, values[:10])))
	r := c.reader(nil, topic).drain()
	must.Do(c.client.Produce(t.Context(), topic, recordsFor(0, values[10:20])))

	server.Kill(t)
	err := r.poll(broker.PollOptions{})
	if gap := (*broker.GapError)(nil); err == nil || errors.As(err, &gap) || r.last[0].CaughtUp || r.last[0].Next != 10 {
		t.Fatalf("a dead broker gave %+v and %v", r.last, err)
	}
	eventually(t, "the leader steps down", func() bool { return !leader.leading.Load() })

	server.Start(t)
	must.Do(c.client.Produce(t.Context(), topic, recordsFor(0, values[20:])))
	r.drain().expect(topic, 0, values...)
	eventually(t, "it leads again", leader.leading.Load)
}

func TestClientsFollowAChangeOfLeader(t *testing.T) {
	t.Parallel()
	servers := stack.NewKafka(t, stack.KafkaOptions{Brokers: 2})
	c := connect(t, servers.Settings(t))
	wakesForEachPartition(t, c, c.topic("news", 4), 4)
	topic, values := c.topic("bars", 2), numbered("v", 30)
	write := func(values []string) {
		for id := range 2 {
			eventually(t, "the write succeeds", func() bool { return c.client.Produce(t.Context(), topic, recordsFor(id, values)) == nil })
		}
	}
	write(values[:10])
	r := c.reader(nil, topic).drain()
	write(values[10:20])
	if got := c.leadersOf(topic); !slices.Equal(got, []int32{0, 1}) {
		t.Fatalf("the partitions are led by %v, not by one broker each", got)
	}

	servers.KillBroker(t, 1)
	must.Do(r.poll(broker.PollOptions{}))
	if r.caughtUp() || len(r.last) != 2 {
		t.Fatalf("with one of two brokers dead: %+v", r.last)
	}
	eventually(t, "the other broker leads", func() bool { return slices.Equal(c.leadersOf(topic), []int32{0, 0}) })
	write(values[20:])
	r.drain().expect(topic, 0, values...)
	r.expect(topic, 1, values...)
}

func (c *cluster) leadersOf(topic string) (leaders []int32) {
	if listed, err := c.admin.ListTopics(c.t.Context(), topic); err == nil {
		for _, partition := range listed[topic].Partitions {
			leaders = append(leaders, partition.Leader)
		}
	}
	slices.Sort(leaders)
	return leaders
}

func TestLeaderThatIsCutOffStepsDownFirstAndDoesNotComeBackAsLeader(t *testing.T) {
	t.Parallel()
	server := stack.NewKafka(t, stack.KafkaOptions{})
	b, relay := newBallot(connect(t, server.Settings(t))), server.Relay(t)
	relayed := b.settings
	relayed.Brokers = []string{relay.Address}
	leader, standby := b.leaderAndStandby(relayed)

	b.expectTakeover(standby, 15*time.Second, relay.Cut)
	relay.Mend()
	b.awaitMembers(2)
	if leader.leading.Load() || standby.changes.Load() != 1 {
		t.Fatal("the old leader took the lead back")
	}
	b.expectTakeover(leader, 5*time.Second, standby.resign)
}

func TestCompactedRecordsAreSteppedOver(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	topic := c.settings.TopicPrefix + "names"
	_, err := c.admin.CreateTopic(t.Context(), 1, 1, map[string]*string{
		"cleanup.policy": new("compact"), "segment.ms": new("50"),
		"min.cleanable.dirty.ratio": new("0"),
	}, topic)
	must.Do(err)
	peer := c.peer()
	c.write(peer, topic, 0, "a1", "b1", "c1", "a2")
	c.write(peer, topic, 0, "c2")
	c.write(peer, topic, 0, "c3", "a3")
	eventually(t, "the log is compacted", func() bool {
		c.write(peer, topic, 0, "z") // the segment in use is never compacted
		return slices.Equal(c.reader(nil, topic).drain().values[at(topic, 0)][:4], []string{"b1", "c3", "a3", "z"})
	})
	// Offset 2 lies in the first batch, after the last record that it still has.
	r := c.reader(map[broker.Partition]int64{at(topic, 0): 2}, topic).drain()
	if got := r.values[at(topic, 0)]; !slices.Equal(got[:3], []string{"c3", "a3", "z"}) {
		t.Fatalf("got %q", got)
	}
}
