package sink

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/dailyalpha/dailyalpha/ingest/broker"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/target"
)

// targetsFormat is the version of the targets message. It changes only when an older reader would misread it.
const targetsFormat = 1

type targetsMessage struct {
	Format int `json:"format"`
	target.Publication
}

type kafkaTargets struct {
	client *broker.Client
	topic  string
}

// NewKafkaTargets returns a sink that writes one message a publication to topic, keyed by account, and creates the
// topic if need be. Closing it leaves the client open.
func NewKafkaTargets(client *broker.Client, topic string) Targets { return kafkaTargets{client, topic} }

func (kafkaTargets) Name() string { return "kafka" }

func (kafkaTargets) Close() error { return nil }

func (s kafkaTargets) Send(ctx context.Context, p target.Publication) error {
	if err := checkTargets(p); err != nil {
		return err
	}
	p.PublishedAt = p.PublishedAt.In(market.Shanghai)
	message, err := json.Marshal(targetsMessage{targetsFormat, p})
	if err != nil {
		return refuseTargets(p, err)
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	if _, err := s.client.EnsureTopic(ctx, s.topic, 1); err != nil {
		return err
	}
	err = s.client.Produce(ctx, s.topic, []broker.Record{{Key: []byte(p.Account), Value: message, ContentType: broker.JSON}})
	if errors.Is(err, broker.ErrTooLarge) {
		return refuseTargets(p, err)
	}
	return err
}

// Finals reads the topic itself, which has no previews and so is its own ledger.
func (s kafkaTargets) Finals(ctx context.Context, since market.Date) (map[Key]string, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	if _, err := s.client.EnsureTopic(ctx, s.topic, 1); err != nil {
		return nil, err
	}
	return ledger(s).finals(ctx, since, func(message []byte) (ledgerEntry, error) {
		var m struct {
			ledgerEntry
			Account string `json:"account"`
		}
		err := json.Unmarshal(message, &m)
		m.Signal, m.Sent = m.Account, true
		return m.ledgerEntry, err
	})
}
