package sink

import (
	"context"
	"errors"
	"fmt"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/ingest/broker"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
)

type kafkaSink struct {
	client *broker.Client
	topic  string
	ledger ledger
}

// NewKafka returns a sink that writes one message a publication to topic, keyed by signal.
// It creates that topic and topic+".finals" if need be. Closing the sink leaves the client open.
func NewKafka(ctx context.Context, client *broker.Client, topic string) (Sink, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	s := &kafkaSink{client: client, topic: topic, ledger: ledger{client, config.FinalsTopic(topic)}}
	for _, name := range []string{s.topic, s.ledger.topic} {
		if _, err := client.EnsureTopic(ctx, name, 1); err != nil {
			return nil, err
		}
	}
	if err := client.CheckSizeLimit(ctx, topic); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *kafkaSink) Name() string { return "kafka" }

func (s *kafkaSink) Close() error { return nil }

func (s *kafkaSink) Send(ctx context.Context, p run.Publication) error {
	if err := check(p); err != nil {
		return err
	}
	message, err := encodeMessage(p)
	if err != nil {
		return refuse(p, err)
	}
	if size := len(p.Signal) + len(message); size > broker.MaxMessageBytes {
		return refuse(p, fmt.Errorf("its message has %d bytes, and the limit is %d; give the signal fewer models",
			size, broker.MaxMessageBytes))
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	if err := s.ledger.note(ctx, p, false); err != nil {
		return err
	}
	err = s.client.Produce(ctx, s.topic, []broker.Record{{Key: []byte(p.Signal), Value: message, ContentType: broker.JSON}})
	if errors.Is(err, broker.ErrTooLarge) {
		return refuse(p, err)
	}
	if err != nil {
		return err
	}
	return s.ledger.note(ctx, p, true)
}

func (s *kafkaSink) Finals(ctx context.Context, since market.Date) (map[Key]string, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	return s.ledger.finals(ctx, since, decodeEntry)
}
