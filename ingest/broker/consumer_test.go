package broker_test

import (
	"context"
	"crypto/rand"
	"errors"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/dailyalpha/dailyalpha/ingest/broker"
	"github.com/dailyalpha/dailyalpha/internal/must"
)

func TestEveryCodecIsRead(t *testing.T) {
	c := newCluster(t)
	codecs := []kgo.CompressionCodec{
		kgo.NoCompression(), kgo.GzipCompression(), kgo.SnappyCompression(), kgo.Lz4Compression(), kgo.ZstdCompression(),
	}
	topic, values := c.topic("bars", len(codecs)), numbered("a bar with text enough to be worth compressing ", 5000)
	for id, codec := range codecs {
		c.write(c.peer(kgo.ProducerBatchCompression(codec)), topic, id, values...)
	}
	r := c.reader(nil, topic).drain()
	for id := range codecs {
		r.expect(topic, id, values...)
	}
}

func TestContentTypeIsFoundInAnyLetterCase(t *testing.T) {
	c := newCluster(t)
	topic := c.topic("bars", 1)
	must.Do(c.peer().ProduceSync(t.Context(),
		&kgo.Record{Topic: topic, Key: []byte("k"), Headers: []kgo.RecordHeader{{Key: "trace"}, {Key: "Content-Type", Value: []byte(broker.Arrow)}}},
		&kgo.Record{Topic: topic},
		&kgo.Record{Topic: topic, Headers: []kgo.RecordHeader{{Key: "content-type", Value: []byte(broker.JSON)}}},
	).FirstErr())
	var got []broker.Message
	c.reader(nil, topic).until(func(r *reader) bool {
		got = append(got, r.last[0].Messages...)
		return len(got) == 3
	})
	if got[0].ContentType != broker.Arrow || got[1].ContentType != "" || got[2].ContentType != broker.JSON ||
		string(got[0].Key) != "k" || got[1].Key != nil || got[2].Offset != 2 {
		t.Fatalf("got %+v", got)
	}
}

func TestReadingResumesInsideABatch(t *testing.T) {
	c := newCluster(t)
	topic, values := c.topic("bars", 2), numbered("v", 10)
	must.Do(c.client.Produce(t.Context(), topic, recordsFor(0, values)))
	c.write(c.peer(), topic, 1, "x")
	r := c.reader(map[broker.Partition]int64{at(topic, 0): 7, at(topic, 1): broker.NoOffset, at("unread", 0): 5}, topic).drain()
	r.expect(topic, 0, values[7:]...)
	r.expect(topic, 1, "x")
	if len(r.last) != 2 || r.last[0].Next != 10 {
		t.Fatalf("got %+v", r.last)
	}
}

func TestNewTopicsAndPartitionsAreFoundButNotCreated(t *testing.T) {
	c := newCluster(t)
	topic := c.settings.TopicPrefix + "late"
	r := c.reader(nil, topic).drain()
	listed, err := c.admin.ListTopics(t.Context())
	if must.Do(err); len(r.last) != 0 || listed.Has(topic) {
		t.Fatalf("a topic that nobody made gave %+v", r.last)
	}
	c.write(c.peer(), c.topic("late", 1), 0, "first")
	must.Do(r.poll(broker.PollOptions{Refresh: true}))
	r.expect(topic, 0, "first")

	added, err := c.admin.UpdatePartitions(t.Context(), 3, topic)
	must.Do(errors.Join(err, added.Error()))
	c.topic("late", 3)
	c.write(c.peer(), topic, 2, "added")
	eventually(t, "the partition is found without Refresh", func() bool {
		return r.poll(broker.PollOptions{Wait: 50 * time.Millisecond}) == nil && len(r.values) == 2
	})
	r.expect(topic, 2, "added")
}

func TestPausedPartitionIsListedButNotRead(t *testing.T) {
	c := newCluster(t)
	topic, peer := c.topic("bars", 2), c.peer()
	r := c.reader(nil, topic).drain()
	c.write(peer, topic, 0, "held")
	must.Do(r.poll(broker.PollOptions{Paused: map[broker.Partition]bool{at(topic, 0): true}}))
	if paused, other := r.last[0], r.last[1]; paused.CaughtUp || paused.Next != 0 || !other.CaughtUp || len(r.values) > 0 {
		t.Fatalf("got %+v", r.last)
	}
	r.drain().expect(topic, 0, "held")
}

func TestPollWaitsOnlyUntilAnyPartitionHasData(t *testing.T) {
	c := newCluster(t)
	wakesForEachPartition(t, c, c.topic("bars", 8), 8)
}

func wakesForEachPartition(t *testing.T, c *cluster, topic string, partitions int) {
	t.Helper()
	r, peer := c.reader(nil, topic).drain(), c.peer()
	started := time.Now()
	must.Do(r.poll(broker.PollOptions{Wait: 200 * time.Millisecond}))
	if waited := time.Since(started); waited < 150*time.Millisecond || !r.caughtUp() {
		t.Fatalf("a quiet poll gave %+v after %s", r.last, waited)
	}
	for id := range partitions {
		time.AfterFunc(30*time.Millisecond, func() {
			peer.Produce(t.Context(), &kgo.Record{Topic: topic, Partition: int32(id), Value: []byte("news")}, nil)
		})
		for started = time.Now(); len(r.values) == id && time.Since(started) < patience; {
			must.Do(r.poll(broker.PollOptions{Wait: patience}))
		}
		if time.Since(started) >= patience {
			t.Fatalf("data in partition %d did not end the wait", id)
		}
		r.expect(topic, id, "news")
	}
}

func TestCancelledPollLosesNothing(t *testing.T) {
	c := newCluster(t)
	topic := c.topic("bars", 1)
	r := c.reader(nil, topic).drain()
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := r.consumer.Poll(ctx, broker.PollOptions{Wait: patience}); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("got %v", err)
	}
	started := time.Now()
	if must.Do(r.poll(broker.PollOptions{})); time.Since(started) > patience/2 {
		t.Fatal("the next poll sat out the cancelled wait")
	}
	c.write(c.peer(), topic, 0, "one")
	r.drain().expect(topic, 0, "one")
}

func TestBacklogsDoNotStarveALargeMessage(t *testing.T) {
	c := newCluster(t)
	const busy = 11
	backlog, quiet := c.topic("backlog", busy), c.topic("quiet", 1)
	noise := make([]byte, 3<<20)
	_, err := rand.Read(noise)
	must.Do(err)
	var values []string
	for i := range 20 {
		values = append(values, string(noise[i:i+300<<10]))
	}
	for id := range busy {
		must.Do(c.client.Produce(t.Context(), backlog, recordsFor(id, values)))
	}
	c.write(c.peer(), quiet, 0, string(noise))

	r := c.reader(nil, backlog, quiet).until(func(r *reader) bool { return len(r.values[at(quiet, 0)]) > 0 })
	for id := range busy {
		if len(r.values[at(backlog, id)]) == len(values) {
			t.Fatalf("the large message waited for all of partition %d", id)
		}
	}
	r.drain().expect(quiet, 0, string(noise))
	for id := range busy {
		r.expect(backlog, id, values...)
	}
}

func TestLostOffsetsAreAGap(t *testing.T) {
	c := newCluster(t)
	topic, values := c.topic("bars", 2), numbered("v", 10)
	c.write(c.peer(), topic, 0, "sound")
	c.write(c.peer(), topic, 1, values...)
	expired := kadm.Offsets{}
	expired.AddOffset(topic, 1, 6, -1)
	deleted, err := c.admin.DeleteRecords(t.Context(), expired)
	must.Do(errors.Join(err, deleted.Error()))

	for stored, text := range map[int64]string{2: "offsets 2 to 5 expired", 11: "ends at 10"} {
		r := c.reader(map[broker.Partition]int64{at(topic, 1): stored}, topic)
		var gap *broker.GapError
		eventually(t, "the gap is reported", func() bool { return errors.As(r.poll(broker.PollOptions{}), &gap) })
		if want := (broker.GapError{Partition: at(topic, 1), Offset: stored, Earliest: 6, End: 10}); *gap != want {
			t.Fatalf("got %#v", *gap)
		}
		must.Fail(t, r.poll(broker.PollOptions{}), topic, "partition 1", text)
		r.expect(topic, 1)
	}
	c.reader(nil, topic).drain().expect(topic, 1, values[6:]...)
}

func TestPartitionThatVanishedIsNeverCaughtUp(t *testing.T) {
	c := newCluster(t)
	topic := c.topic("bars", 1)
	r := c.reader(map[broker.Partition]int64{at(topic, 3): 40}, topic)
	must.Fail(t, r.poll(broker.PollOptions{}), "partition 3", "does not exist now")
	if gone := r.last[1]; gone.CaughtUp || gone.Next != 40 {
		t.Fatalf("got %+v", gone)
	}
}
