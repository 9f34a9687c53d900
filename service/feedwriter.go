package service

import (
	"context"
	"slices"

	"github.com/segmentio/kafka-go"

	"github.com/dailyalpha/dailyalpha/ingest"
	"github.com/dailyalpha/dailyalpha/ingest/broker"
	"github.com/dailyalpha/dailyalpha/market"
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
	rows, symbols := make([][]int32, len(partitions)), t.Column("symbol")
	keyOf := func(row int32) []byte {
		if symbols == nil {
			return []byte(t.Schema.Name)
		}
		return market.Symbol(symbols.Ints[row]).AppendTo(make([]byte, 0, len("600000.SH")))
	}
	for row := range int32(t.Len()) {
		// Kafka's Java producer hashes keys this way, so a desk's own feed can carry on from a replay.
		id := kafka.Murmur2Balancer{Consistent: true}.Balance(kafka.Message{Key: keyOf(row)}, partitions...)
		rows[id] = append(rows[id], row)
	}
	var records []broker.Record
	for id, rows := range rows {
		if !w.Arrow {
			records = slices.Grow(records, len(rows))
			for i, value := range ingest.EncodeJSON(t.Take(rows)) {
				records = append(records, broker.Record{Key: keyOf(rows[i]), Value: value, ContentType: broker.JSON, Partition: &partitions[id]})
			}
			continue
		}
		for part := range slices.Chunk(rows, max(1, arrowValues/len(t.Columns))) {
			value, err := ingest.EncodeArrow(t.Take(part))
			if err != nil {
				return err
			}
			records = append(records, broker.Record{Value: value, ContentType: broker.Arrow, Partition: &partitions[id]})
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
