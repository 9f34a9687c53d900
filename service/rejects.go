package service

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/dailyalpha/dailyalpha/ingest"
	"github.com/dailyalpha/dailyalpha/ingest/broker"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

const (
	// maxWaitingRejects bounds memory while the rejects topic is out of reach. Those past it are still counted.
	maxWaitingRejects = 100_000
	maxQuotedBytes    = 1024
	// Scoring waits this long at most for the rejects topic, and then leaves it alone for a while.
	rejectsTimeout = 500 * time.Millisecond
	rejectsRest    = 10 * time.Second
	rejectsAtATime = 10_000
)

// Producer writes to Kafka.
type Producer interface {
	EnsureTopic(ctx context.Context, topic string, partitions int) (actualPartitions int, err error)
	Produce(ctx context.Context, topic string, records []broker.Record) error
}

// rejectMessage is one message of the rejects topic.
type rejectMessage struct {
	Topic     string         `json:"topic"`
	Partition int            `json:"partition"`
	Offset    int64          `json:"offset"`
	Row       int            `json:"row"`
	Reason    dataset.Reason `json:"reason"`
	Detail    string         `json:"detail"`
	Message   string         `json:"message,omitempty"` // the start of a message that is not Arrow
}

// rejects sends refused records to their topic before their offsets are committed, unless that topic fails.
type rejects struct {
	producer Producer
	topic    string
	trouble  notice
	waiting  []broker.Record
	since    []time.Time // when each of those was refused
	ensured  bool
	restedAt time.Time
}

func (r *rejects) add(from broker.Partition, refused []ingest.Reject) {
	first := refused[0]
	r.trouble.log.Warn("refused records", zap.Int("count", len(refused)), zap.Stringer("from", from),
		zap.Int64("first_offset", first.Message.Offset), zap.String("reason", string(first.Reason)), zap.String("detail", first.Detail))
	for _, reject := range refused[:min(len(refused), maxWaitingRejects-len(r.waiting))] {
		message := rejectMessage{from.Topic, from.ID, reject.Message.Offset, reject.Row, reject.Reason, reject.Detail, ""}
		if value := reject.Message.Value; reject.Message.ContentType != broker.Arrow {
			message.Message = string(value[:min(len(value), maxQuotedBytes)])
		}
		encoded, _ := json.Marshal(message) // it holds only strings and integers
		r.waiting = append(r.waiting, broker.Record{Key: []byte(from.Topic), Value: encoded, ContentType: broker.JSON})
		r.since = append(r.since, time.Now())
	}
}

func (r *rejects) drop(n int) { r.waiting, r.since = r.waiting[n:], r.since[n:] }

func (r *rejects) dropBefore(t time.Time) {
	n, _ := slices.BinarySearchFunc(r.since, t, time.Time.Compare)
	r.drop(n)
}

func (r *rejects) flush(ctx context.Context) {
	if len(r.waiting) == 0 || time.Since(r.restedAt) < rejectsRest {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, rejectsTimeout)
	defer cancel()
	err := r.ensure(ctx)
	for err == nil && len(r.waiting) > 0 {
		n := min(len(r.waiting), rejectsAtATime)
		if err = r.producer.Produce(ctx, r.topic, r.waiting[:n]); err == nil {
			r.drop(n)
		}
	}
	if r.trouble.report(err); err != nil {
		r.restedAt = time.Now()
	}
}

func (r *rejects) ensure(ctx context.Context) (err error) {
	if !r.ensured {
		_, err = r.producer.EnsureTopic(ctx, r.topic, 1)
		r.ensured = err == nil
	}
	return err
}
