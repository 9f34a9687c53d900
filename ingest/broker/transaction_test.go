package broker_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/dailyalpha/dailyalpha/ingest/broker"
	"github.com/dailyalpha/dailyalpha/internal/must"
)

func (c *cluster) transactional(name string) *kgo.Client {
	return c.peer(kgo.TransactionalID(c.settings.TopicPrefix+name), kgo.TransactionTimeout(2*patience))
}

func TestOpenTransactionHoldsBackWhatFollowsIt(t *testing.T) {
	c := newCluster(t)
	topic, plain, feed := c.topic("bars", 1), c.peer(), c.transactional("feed")
	c.write(plain, topic, 0, "before")
	must.Do(feed.BeginTransaction())
	c.write(feed, topic, 0, "doubtful")
	c.write(plain, topic, 0, "after")

	r := c.reader(nil, topic).drain()
	if r.expect(topic, 0, "before"); r.last[0].Next != 1 {
		t.Fatalf("the position is %d, past the open transaction", r.last[0].Next)
	}
	must.Do(feed.EndTransaction(t.Context(), kgo.TryAbort))
	// The marker is last, so only a position that passes it is caught up.
	r.until(func(r *reader) bool { return r.last[0].Next == 4 && r.caughtUp() })
	r.expect(topic, 0, "before", "after")
}

func TestOnlyCommittedRecordsAreReadFromAnyOffset(t *testing.T) {
	c := newCluster(t)
	topic := c.topic("bars", 1)
	feeds := []*kgo.Client{c.transactional("a"), c.transactional("b"), c.transactional("c")}
	random := rand.New(rand.NewPCG(1, 2))
	committed, open := map[int64]string{}, make([][]*kgo.Record, len(feeds))
	var end int64
	finish := func(feed int, commit bool) {
		must.Do(feeds[feed].EndTransaction(t.Context(), kgo.TransactionEndTry(commit)))
		for _, record := range open[feed] {
			if commit {
				committed[record.Offset] = string(record.Value)
			}
		}
		open[feed], end = nil, end+1
	}
	for step := range 90 {
		feed := random.IntN(len(feeds))
		if open[feed] != nil && random.IntN(3) == 0 {
			finish(feed, random.IntN(2) == 0)
			continue
		}
		if open[feed] == nil {
			must.Do(feeds[feed].BeginTransaction())
		}
		record := &kgo.Record{Topic: topic, Value: fmt.Append(nil, "step ", step)}
		must.Do(feeds[feed].ProduceSync(t.Context(), record).FirstErr())
		open[feed], end = append(open[feed], record), end+1
	}
	for feed := range feeds {
		if open[feed] != nil {
			finish(feed, false)
		}
	}
	if len(committed) < 10 {
		t.Fatalf("the story commits only %d records", len(committed))
	}
	for from := range end {
		var want []string
		for offset := from; offset < end; offset++ {
			if value, ok := committed[offset]; ok {
				want = append(want, value)
			}
		}
		r := c.reader(map[broker.Partition]int64{at(topic, 0): from}, topic)
		r.until(func(r *reader) bool { return r.last[0].Next == end }).expect(topic, 0, want...)
	}
}
