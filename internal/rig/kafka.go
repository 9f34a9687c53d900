package rig

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/dailyalpha/dailyalpha/ingest/broker"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/service"
)

// Feed returns a writer to the desk's input topics.
func (d *Desk) Feed(arrow bool) *service.FeedWriter {
	client := must.Get(broker.Dial(context.Background(), d.Settings.Kafka))
	d.t.Cleanup(client.Close)
	return &service.FeedWriter{Producer: client, TopicPrefix: d.Settings.Kafka.TopicPrefix, Arrow: arrow, Partitions: 4}
}

// Message is a message of the scores topic, as a desk's own program would read it.
type Message struct {
	ID, Signal, Date, Kind string
	AsOf                   time.Time `json:"as_of"`
	PublishedAt            time.Time `json:"published_at"`
	Symbol                 []string
	Score                  []float64
	Rank                   []int
	Arrived                time.Time `json:"-"`
}

// Listener reads the scores topic with another Kafka client than the engine's.
type Listener struct {
	mu       sync.Mutex
	messages []Message
}

// Listen reads the desk's scores topic from its start until the test ends.
func (d *Desk) Listen(t testing.TB) *Listener {
	client := must.Get(kgo.NewClient(kgo.SeedBrokers(d.Settings.Kafka.Brokers...), kgo.ConsumeTopics(d.Settings.Kafka.ScoresTopic),
		kgo.MetadataMinAge(100*time.Millisecond), kgo.MetadataMaxAge(time.Second), kgo.FetchMaxPartitionBytes(broker.MaxMessageBytes)))
	l := &Listener{}
	var reading sync.WaitGroup
	reading.Go(func() {
		for fetches := client.PollFetches(context.Background()); !fetches.IsClientClosed(); fetches = client.PollFetches(context.Background()) {
			arrived := time.Now()
			for record := range fetches.RecordsAll() {
				message := Message{Arrived: arrived}
				if err := json.Unmarshal(record.Value, &message); err != nil || len(message.Score) != len(message.Symbol) {
					t.Errorf("a message is not a whole run: %v", err)
				}
				l.mu.Lock()
				l.messages = append(l.messages, message)
				l.mu.Unlock()
			}
		}
	})
	t.Cleanup(func() {
		client.Close()
		reading.Wait()
	})
	return l
}

// Messages returns what has been read so far.
func (l *Listener) Messages() []Message {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.messages)
}

// Await returns the first message that matches, once there is one.
func (l *Listener) Await(t testing.TB, what string, matches func(Message) bool) (found Message) {
	t.Helper()
	must.Eventually(t, what, func() bool {
		messages := l.Messages()
		i := slices.IndexFunc(messages, matches)
		if i >= 0 {
			found = messages[i]
		}
		return i >= 0
	})
	return found
}

// Finals returns the latest final of each date.
func (l *Listener) Finals() map[string]Message {
	finals := map[string]Message{}
	for _, m := range l.Messages() {
		if m.Kind == "final" && m.PublishedAt.After(finals[m.Date].PublishedAt) {
			finals[m.Date] = m
		}
	}
	return finals
}
