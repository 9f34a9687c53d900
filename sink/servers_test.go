//go:build integration

package sink

import (
	"errors"
	"os"
	"testing"
	"time"

	"github.com/dailyalpha/dailyalpha/internal/stack"
	"github.com/dailyalpha/dailyalpha/market/run"
)

func TestMain(m *testing.M) { os.Exit(stack.Main(m)) }

func TestKafkaSink(t *testing.T) {
	runSuite(t, func(t *testing.T) subject { return kafkaSubject(t, stack.SharedKafka(t).Settings(t)) })
}

func TestClickHouseSink(t *testing.T) {
	runSuite(t, func(t *testing.T) subject { return newDatabase(t, stack.SharedClickHouse(t)).subject() })
}

func TestKafkaSinkOutlastsAnOutage(t *testing.T) {
	t.Parallel()
	server := stack.NewKafka(t, stack.KafkaOptions{})
	outlastsOutage(t, kafkaSubject(t, server.Settings(t)), server.Kill, server.Start)
}

func TestClickHouseSinkOutlastsAnOutage(t *testing.T) {
	t.Parallel()
	server := stack.NewClickHouse(t)
	outlastsOutage(t, newDatabase(t, server).subject(), server.Kill, server.Start)
}

func TestClickHouseSinkGivesUpOnAServerThatHangs(t *testing.T) {
	t.Parallel()
	d := newDatabase(t, stack.SharedClickHouse(t))
	relay := stack.NewRelay(t, d.server.Address)
	d.settings.Addresses = []string{relay.Address}
	outlastsOutage(t, d.subject(), func(testing.TB) { relay.Cut() }, func(testing.TB) { relay.Mend() })
}

func outlastsOutage(t *testing.T, s subject, begin, end func(testing.TB)) {
	t.Helper()
	sink := s.open()
	before, during := publish(sample("alpha10", day, run.Final, 30, 1), 0), publish(sample("alpha10", day+1, run.Final, 30, 2), 1)
	send(t, sink, before)
	begin(t)
	started := time.Now()
	if err := sink.Send(t.Context(), during); err == nil || errors.Is(err, ErrRefused) || time.Since(started) > callTimeout+10*time.Second {
		t.Fatalf("during the outage Send gave %v after %s", err, time.Since(started))
	}
	end(t)
	expectFinals(t, sink, 0, before.Run)
	send(t, sink, during)
	s.expect(t, before, during)
}

func BenchmarkSend(b *testing.B) {
	r := sample("alpha10", day, run.Final, wholeMarket, 1)
	for _, sink := range []Sink{
		kafkaSubject(b, stack.SharedKafka(b).Settings(b)).open(), newDatabase(b, stack.SharedClickHouse(b)).open(),
	} {
		b.Run(sink.Name(), func(b *testing.B) {
			for order := 0; b.Loop(); order++ {
				send(b, sink, publish(r, order))
			}
		})
	}
}
