// Package memfeed stands in for Kafka inside one process, for the demo and for tests of the live path.
package memfeed

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/dailyalpha/dailyalpha/ingest/broker"
)

// Log holds topics in memory. The zero value is ready, and it is safe for concurrent use.
type Log struct {
	// Limit, if set, says how many messages one poll may take from a partition, to make it lag.
	Limit func(broker.Partition) int

	mu         sync.Mutex
	partitions map[broker.Partition][]broker.Message
	counts     map[string]int
	produced   chan struct{} // closed at the next write
}

// EnsureTopic creates a topic unless it exists, and returns its number of partitions.
func (l *Log) EnsureTopic(_ context.Context, topic string, partitions int) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.counts == nil {
		l.counts, l.partitions = map[string]int{}, map[broker.Partition][]broker.Message{}
	}
	if l.counts[topic] == 0 {
		l.counts[topic] = partitions
		for id := range partitions {
			l.partitions[broker.Partition{Topic: topic, ID: id}] = nil
		}
	}
	return l.counts[topic], nil
}

// Produce appends records to an existing topic, on partition 0 unless they name another.
func (l *Log) Produce(_ context.Context, topic string, records []broker.Record) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, record := range records {
		p := broker.Partition{Topic: topic}
		if record.Partition != nil {
			p.ID = *record.Partition
		}
		message := broker.Message{Offset: int64(len(l.partitions[p])), Key: record.Key, ContentType: record.ContentType, Value: record.Value}
		l.partitions[p] = append(l.partitions[p], message)
	}
	if l.produced != nil {
		close(l.produced)
		l.produced = nil
	}
	return nil
}

// Messages returns what a partition holds.
func (l *Log) Messages(p broker.Partition) []broker.Message {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.partitions[p])
}

// Consumer reads a Log as broker.Consumer reads Kafka.
type Consumer struct {
	log     *Log
	topics  []string
	offsets map[broker.Partition]int64
}

// NewConsumer starts each partition at its offset, or else at 0.
func (l *Log) NewConsumer(topics []string, offsets map[broker.Partition]int64) *Consumer {
	return &Consumer{log: l, topics: topics, offsets: maps.Clone(offsets)}
}

// Poll returns an entry for every partition.
func (c *Consumer) Poll(ctx context.Context, options broker.PollOptions) ([]broker.Fetched, error) {
	round, idle := c.read(options)
	if idle == nil || options.Wait == 0 {
		return round, nil
	}
	select {
	case <-idle:
	case <-time.After(options.Wait):
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	round, _ = c.read(options)
	return round, nil
}

// read also returns, if there was nothing to read, a channel that closes when there is.
func (c *Consumer) read(options broker.PollOptions) (round []broker.Fetched, idle chan struct{}) {
	l := c.log
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.produced == nil {
		l.produced = make(chan struct{})
	}
	idle = l.produced
	for _, p := range slices.SortedFunc(maps.Keys(l.partitions), func(a, b broker.Partition) int {
		return cmp.Or(cmp.Compare(a.Topic, b.Topic), a.ID-b.ID)
	}) {
		if !slices.Contains(c.topics, p.Topic) {
			continue
		}
		fetched := broker.Fetched{Partition: p}
		if unread := l.partitions[p][c.offsets[p]:]; !options.Paused[p] {
			if fetched.Messages = unread; l.Limit != nil {
				fetched.Messages = unread[:min(len(unread), l.Limit(p))]
			}
			if fetched.CaughtUp = len(fetched.Messages) == len(unread); len(unread) > 0 {
				idle = nil
			}
		}
		c.offsets[p] += int64(len(fetched.Messages))
		fetched.Next = c.offsets[p]
		round = append(round, fetched)
	}
	return round, idle
}
