package broker_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/ingest/broker"
	"github.com/dailyalpha/dailyalpha/internal/must"
)

// patience is for a machine that is busy with other work. No test waits this long unless it fails.
const patience = 90 * time.Second

// cluster is the client under test, and franz-go as an independent one.
type cluster struct {
	t        testing.TB
	settings config.Kafka
	client   *broker.Client
	admin    *kadm.Client
}

func connect(t testing.TB, settings config.Kafka) *cluster {
	t.Helper()
	c := &cluster{t: t, settings: settings, client: dial(t, settings)}
	c.admin = kadm.NewClient(c.peer())
	return c
}

func dial(t testing.TB, settings config.Kafka) *broker.Client {
	t.Helper()
	client, err := broker.Dial(t.Context(), settings)
	must.Do(err)
	t.Cleanup(client.Close)
	return client
}

func (c *cluster) peer(options ...kgo.Opt) *kgo.Client {
	c.t.Helper()
	peer, err := kgo.NewClient(append([]kgo.Opt{
		kgo.SeedBrokers(c.settings.Brokers...), kgo.RecordPartitioner(kgo.ManualPartitioner()),
		kgo.MetadataMinAge(50 * time.Millisecond), kgo.ProducerBatchMaxBytes(8 << 20), kgo.UnknownTopicRetries(-1),
		kgo.RecordDeliveryTimeout(patience),
	}, options...)...)
	must.Do(err)
	c.t.Cleanup(peer.Close)
	return peer
}

// topic makes a topic, and waits until each of its partitions can be read.
func (c *cluster) topic(name string, partitions int) string {
	c.t.Helper()
	name = c.settings.TopicPrefix + name
	_, err := c.client.EnsureTopic(c.t.Context(), name, partitions)
	must.Do(err)
	c.reader(nil, name).until(func(r *reader) bool { return len(r.last) == partitions && r.caughtUp() })
	return name
}

// write sends the values to one partition. A null key would not do for a compacted topic.
func (c *cluster) write(peer *kgo.Client, topic string, partition int, values ...string) {
	c.t.Helper()
	records := make([]*kgo.Record, len(values))
	for i, value := range values {
		records[i] = &kgo.Record{Topic: topic, Partition: int32(partition), Key: []byte(value[:1]), Value: []byte(value)}
	}
	must.Do(peer.ProduceSync(c.t.Context(), records...).FirstErr())
}

// reader is a consumer with all that it has delivered.
type reader struct {
	t        testing.TB
	consumer *broker.Consumer
	values   map[broker.Partition][]string
	last     []broker.Fetched
}

func (c *cluster) reader(offsets map[broker.Partition]int64, topics ...string) *reader {
	return &reader{t: c.t, consumer: c.client.NewConsumer(topics, offsets), values: map[broker.Partition][]string{}}
}

func (r *reader) poll(options broker.PollOptions) (err error) {
	r.t.Helper()
	r.last, err = r.consumer.Poll(r.t.Context(), options)
	for _, entry := range r.last {
		if err != nil && len(entry.Messages) > 0 {
			r.t.Fatalf("messages came with the error %v", err)
		}
		for _, message := range entry.Messages {
			r.values[entry.Partition] = append(r.values[entry.Partition], string(message.Value))
		}
	}
	return err
}

// until polls through ordinary errors, as the engine does.
func (r *reader) until(done func(*reader) bool) *reader {
	r.t.Helper()
	for deadline := time.Now().Add(patience); ; {
		err := r.poll(broker.PollOptions{Wait: 20 * time.Millisecond, Refresh: true})
		if gap := (*broker.GapError)(nil); errors.As(err, &gap) || time.Now().After(deadline) {
			r.t.Fatalf("gave up polling, at the error %v", err)
		}
		if err == nil && done(r) {
			return r
		}
	}
}

func (r *reader) caughtUp() bool {
	return !slices.ContainsFunc(r.last, func(entry broker.Fetched) bool { return !entry.CaughtUp })
}

func (r *reader) drain() *reader {
	r.t.Helper()
	return r.until((*reader).caughtUp)
}

func (r *reader) expect(topic string, id int, want ...string) {
	r.t.Helper()
	if got := r.values[at(topic, id)]; !slices.Equal(got, want) {
		r.t.Fatalf("partition %d gave %d values, %.20q, want %d, %.20q", id, len(got), head(got), len(want), head(want))
	}
}

func head(values []string) []string { return values[:min(len(values), 12)] }

func at(topic string, id int) broker.Partition { return broker.Partition{Topic: topic, ID: id} }

func numbered(prefix string, count int) []string {
	values := make([]string, count)
	for i := range values {
		values[i] = fmt.Sprint(prefix, i)
	}
	return values
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
