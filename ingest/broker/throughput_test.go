//go:build integration

package broker_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/dailyalpha/dailyalpha/ingest/broker"
	"github.com/dailyalpha/dailyalpha/internal/must"
)

const benchmarkBars = 500_000

func minuteBars() []broker.Record {
	random := rand.New(rand.NewPCG(1, 2))
	records := make([]broker.Record, benchmarkBars)
	for i := range records {
		symbol, price := fmt.Sprintf("%d.SH", 600000+i%5400), 5+50*random.Float64()
		records[i] = broker.Record{Key: []byte(symbol), ContentType: broker.JSON, Value: fmt.Appendf(nil,
			`{"time":"2024-01-31T10:%02d:00+08:00","symbol":%q,"open":%.2f,"high":%.2f,"low":%.2f,"close":%.2f,"volume":%d}`,
			i/5400%60, symbol, price, price*1.01, price*0.99, price, 100*random.IntN(5000))}
	}
	return records
}

func BenchmarkProduce(b *testing.B) {
	c, records := newCluster(b), minuteBars()
	topic := c.topic("bars", 4)
	for b.Loop() {
		must.Do(c.client.Produce(b.Context(), topic, records))
	}
	b.ReportMetric(float64(b.N*benchmarkBars)/b.Elapsed().Seconds(), "bars/s")
}

// BenchmarkPoll is a consumer that only discards what it reads.
func BenchmarkPoll(b *testing.B) {
	c := newCluster(b)
	topic := c.topic("bars", 4)
	must.Do(c.client.Produce(b.Context(), topic, minuteBars()))
	b.ReportAllocs()
	for b.Loop() {
		consumer := c.client.NewConsumer([]string{topic}, nil)
		for read := 0; read < benchmarkBars; {
			entries, err := consumer.Poll(b.Context(), broker.PollOptions{})
			must.Do(err)
			for _, entry := range entries {
				read += len(entry.Messages)
			}
		}
	}
	b.ReportMetric(float64(b.N*benchmarkBars)/b.Elapsed().Seconds(), "bars/s")
}
