package broker_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/dailyalpha/dailyalpha/ingest/broker"
	"github.com/dailyalpha/dailyalpha/internal/must"
)

func recordsFor(partition int, values []string) []broker.Record {
	records := make([]broker.Record, len(values))
	for i, value := range values {
		records[i] = broker.Record{Value: []byte(value), Partition: &partition}
	}
	return records
}

// readByPeer returns the first records of a topic as franz-go reads them.
func (c *cluster) readByPeer(topic string, count int) []*kgo.Record {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(c.t.Context(), patience)
	defer cancel()
	peer := c.peer(kgo.ConsumeTopics(topic))
	var records []*kgo.Record
	for len(records) < count {
		fetches := peer.PollFetches(ctx)
		must.Do(fetches.Err())
		records = append(records, fetches.Records()...)
	}
	return records
}

// smallTopic makes a topic with Kafka's default limit of about 1 MB.
func (c *cluster) smallTopic(name string, partitions int) string {
	c.t.Helper()
	limit := map[string]*string{"max.message.bytes": new("1048588")}
	_, err := c.admin.CreateTopic(c.t.Context(), int32(partitions), -1, limit, c.settings.TopicPrefix+name)
	must.Do(err)
	return c.topic(name, partitions)
}

func TestKeysKeepTheirOrderOnThePartitionThatOtherClientsChoose(t *testing.T) {
	c := newCluster(t)
	topic := c.smallTopic("bars", 3)
	keys := numbered("6000", 50)
	var records []broker.Record
	sent := map[string][]string{}
	for i := range 60_000 { // more than the topic takes in one batch
		key, value := keys[i%len(keys)], rand.Text()+rand.Text()+rand.Text()
		records = append(records, broker.Record{Key: []byte(key), Value: []byte(value), ContentType: broker.JSON})
		sent[key] = append(sent[key], value)
	}
	must.Do(c.client.Produce(t.Context(), topic, records))

	partitioner := kgo.StickyKeyPartitioner(nil).ForTopic(topic)
	for _, got := range c.readByPeer(topic, len(records)) {
		key := string(got.Key)
		if string(got.Value) != sent[key][0] || int(got.Partition) != partitioner.Partition(got, 3) {
			t.Fatalf("key %s is out of order or on the wrong partition at %d/%d", key, got.Partition, got.Offset)
		}
		if len(got.Headers) != 1 || string(got.Headers[0].Value) != broker.JSON || got.Attrs.CompressionType() == 0 {
			t.Fatalf("got the headers %v and compression %d", got.Headers, got.Attrs.CompressionType())
		}
		sent[key] = sent[key][1:]
	}
}

func TestSixteenMegabytesPassAndOneByteMoreIsRefused(t *testing.T) {
	c := newCluster(t)
	topic := c.topic("scores", 1)
	must.Do(c.client.CheckSizeLimit(t.Context(), topic))
	noise := make([]byte, broker.MaxMessageBytes)
	_, err := rand.Read(noise)
	must.Do(err)

	err = c.client.Produce(t.Context(), topic, []broker.Record{{Value: []byte("small")}, {Key: []byte("k"), Value: noise}})
	if !errors.Is(err, broker.ErrTooLarge) {
		t.Fatalf("got %v", err)
	}
	must.Do(c.client.Produce(t.Context(), topic, []broker.Record{{Value: noise}}))
	c.reader(nil, topic).drain().expect(topic, 0, string(noise))
	if !bytes.Equal(c.readByPeer(topic, 1)[0].Value, noise) {
		t.Fatal("another client reads other bytes")
	}

	small := c.smallTopic("small", 1)
	must.Fail(t, c.client.CheckSizeLimit(t.Context(), small), small, "1048588", "raise its max.message.bytes")
	if err := c.client.Produce(t.Context(), small, []broker.Record{{Value: noise[:2<<20]}}); !errors.Is(err, broker.ErrTooLarge) {
		t.Fatalf("got %v", err)
	}
}

func TestExistingTopicIsLeftAsItIs(t *testing.T) {
	c := newCluster(t)
	topic := c.topic("bars", 2)
	if partitions, err := c.client.EnsureTopic(t.Context(), topic, 5); err != nil || partitions != 2 {
		t.Fatalf("got %d partitions and %v", partitions, err)
	}
	must.Fail(t, c.client.Produce(t.Context(), topic, recordsFor(2, []string{"v"})), topic, "no partition 2")
}
