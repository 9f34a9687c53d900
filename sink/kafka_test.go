package sink

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/ingest/broker"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market/run"
)

func fakeKafka(t *testing.T, options ...kfake.Opt) config.Kafka {
	t.Helper()
	fake, err := kfake.NewCluster(options...)
	must.Do(err)
	t.Cleanup(fake.Close)
	return config.Kafka{Brokers: fake.ListenAddrs(), ScoresTopic: "alpha.scores"}
}

func openKafka(t testing.TB, settings config.Kafka) (Sink, error) {
	t.Helper()
	client, err := broker.Dial(t.Context(), settings)
	must.Do(err)
	t.Cleanup(client.Close)
	return NewKafka(t.Context(), client, settings.ScoresTopic)
}

func kafkaSubject(t testing.TB, settings config.Kafka) subject {
	return subject{
		open: func() Sink {
			s, err := openKafka(t, settings)
			must.Do(err)
			return s
		},
		latest: func() []run.Publication { return latestOnKafka(t, settings) },
	}
}

func latestOnKafka(t testing.TB, settings config.Kafka) []run.Publication {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	peer, err := kgo.NewClient(kgo.SeedBrokers(settings.Brokers...), kgo.ConsumeTopics(settings.ScoresTopic))
	must.Do(err)
	defer peer.Close()
	ends, err := kadm.NewClient(peer).ListEndOffsets(ctx, settings.ScoresTopic)
	must.Do(errors.Join(err, ends.Error()))
	latest := map[string]run.Publication{}
	for unread := ends[settings.ScoresTopic][0].Offset; unread > 0; {
		fetches := peer.PollFetches(ctx)
		must.Do(fetches.Err())
		for _, record := range fetches.Records() {
			var p run.Publication
			must.Do(json.Unmarshal(record.Value, &p))
			if string(record.Key) != p.Signal || string(record.Headers[0].Value) != broker.JSON {
				t.Fatalf("a message of %s has the key %q and the headers %v", p.Signal, record.Key, record.Headers)
			}
			if key := fmt.Sprint(p.Signal, p.Date, p.Kind); p.PublishedAt.After(latest[key].PublishedAt) {
				latest[key] = p
			}
			unread--
		}
	}
	return slices.Collect(maps.Values(latest))
}

func TestKafkaSinkOnAFakeBroker(t *testing.T) {
	runSuite(t, func(t *testing.T) subject { return kafkaSubject(t, fakeKafka(t)) })
}

func TestScoresTopicWithASmallLimitIsReportedAtStart(t *testing.T) {
	_, err := openKafka(t, fakeKafka(t, kfake.SeedTopics(1, "alpha.scores")))
	must.Fail(t, err, "alpha.scores", "raise its max.message.bytes")
}

func TestRunOverSixteenMegabytesIsRefused(t *testing.T) {
	s := kafkaSubject(t, fakeKafka(t))
	sink, sound, huge := s.open(), sample("alpha10", day, run.Final, 10, 1), sample("alpha10", day, run.Final, wholeMarket, 2)
	for i := range 200 {
		huge.ModelScores[fmt.Sprint("shadow", i)] = huge.Scores
	}
	send(t, sink, publish(sound, 0))
	if err := sink.Send(t.Context(), publish(huge, 1)); !errors.Is(err, ErrRefused) {
		t.Fatalf("got %v", err)
	}
	s.expect(t, publish(sound, 0))
	expectFinals(t, sink, 0, sound)
}

func TestFinalInDoubtAfterACrashIsNotVouchedFor(t *testing.T) {
	sink := kafkaSubject(t, fakeKafka(t)).open()
	a, b := sample("alpha10", day, run.Final, 10, 1), sample("alpha10", day, run.Final, 10, 2)
	send(t, sink, publish(a, 0))
	// Readers may or may not have b now.
	must.Do(sink.(*kafkaSink).ledger.note(t.Context(), publish(b, 1), false))
	expectFinals(t, sink, 0)
	send(t, sink, publish(a, 2))
	expectFinals(t, sink, 0, a)
}
