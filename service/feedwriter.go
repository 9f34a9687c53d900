package service

import (
	"context"

	"github.com/segmentio/kafka-go"

	"github.com/dailyalpha/dailyalpha/ingest"
	"github.com/dailyalpha/dailyalpha/ingest/broker"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// arrowValues keeps an Arrow message under the megabyte that a topic takes by default.
const arrowValues = 60_000

// FeedWriter writes tables to the input topics, with each symbol always on the same partition.
type FeedWriter struct {
	Producer    Producer
	TopicPrefix string
	Arrow       bool // or else a JSON message a record
	Partitions  int  // of a bars topic that does not exist yet

	partitions map[string][]int
}

// Send returns once Kafka has all of a table.
func (w *FeedWriter) Send(ctx context.Context, t *dataset.Table) error {
	topic := w.TopicPrefix + t.Schema.Name
	partitions, err := w.partitionsOf(ctx, topic, t.Schema)
	if err != nil {
		return err
	}
	keys, rows := make([][]byte, t.Len()), make([][]int32, len(partitions))
	symbols := t.Column("symbol")
	for row := range keys {
		if keys[row] = []byte(t.Schema.Name); symbols != nil {
			keys[row] = []byte(symbols.Format(row))
		}
		// Kafka's Java producer hashes keys this way, so a desk's own feed can carry on from a replay.
		id := kafka.Murmur2Balancer{Consistent: true}.Balance(kafka.Message{Key: keys[row]}, partitions...)
		rows[id] = append(rows[id], int32(row))
	}
	var records []broker.Record
	for id, rows := range rows {
		for len(rows) > 0 {
			record, n := broker.Record{Partition: &partitions[id]}, 1
			if w.Arrow {
				n, record.ContentType = min(len(rows), max(1, arrowValues/len(t.Columns))), broker.Arrow
				if record.Value, err = ingest.EncodeArrow(t.Take(rows[:n])); err != nil {
					return err
				}
			} else {
				record.Key, record.Value, record.ContentType = keys[rows[0]], ingest.EncodeJSON(t, int(rows[0])), broker.JSON
			}
			records, rows = append(records, record), rows[n:]
		}
	}
	return w.Producer.Produce(ctx, topic, records)
}

func (w *FeedWriter) partitionsOf(ctx context.Context, topic string, schema *dataset.Schema) ([]int, error) {
	if w.partitions == nil {
		w.partitions = map[string][]int{}
	}
	if w.partitions[topic] == nil {
		wanted := 1
		if schema == dataset.DailyBars || schema == dataset.MinuteBars {
			wanted = max(1, w.Partitions)
		}
		count, err := w.Producer.EnsureTopic(ctx, topic, wanted)
		if err != nil {
			return nil, err
		}
		for id := range count {
			w.partitions[topic] = append(w.partitions[topic], id)
		}
	}
	return w.partitions[topic], nil
}
