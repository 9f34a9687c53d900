package sink

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/dailyalpha/dailyalpha/ingest/broker"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
)

const (
	ledgerWait = 100 * time.Millisecond
	// ledgerPatience is long enough for a topic that is new, or changing leader, to become readable.
	ledgerPatience = 10 * time.Second
)

// ledger is a small topic that says which finals the scores topic holds. In that topic they lie among
// gigabytes of previews, which a standby has no time to read when it takes over.
//
// A final is noted before it is sent and again after. With only the second note, a crash between the two
// writes would leave the ledger vouching for an older run than readers have.
type ledger struct {
	client *broker.Client
	topic  string
}

type ledgerEntry struct {
	Signal      string      `json:"signal"`
	Date        market.Date `json:"date"`
	PublishedAt time.Time   `json:"published_at"`
	ID          string      `json:"id"`
	Sent        bool        `json:"sent"`
}

func (l ledger) note(ctx context.Context, p run.Publication, sent bool) error {
	if p.Kind != run.Final {
		return nil
	}
	entry, err := json.Marshal(ledgerEntry{p.Signal, p.Date, p.PublishedAt.In(market.Shanghai), p.ID, sent})
	if err != nil {
		return refuse(p, err)
	}
	return l.client.Produce(ctx, l.topic, []broker.Record{{Key: []byte(p.Signal), Value: entry, ContentType: broker.JSON}})
}

func decodeEntry(message []byte) (entry ledgerEntry, err error) {
	err = json.Unmarshal(message, &entry)
	return entry, err
}

func (l ledger) finals(ctx context.Context, since market.Date, decode func([]byte) (ledgerEntry, error)) (map[Key]string, error) {
	latest := map[Key]ledgerEntry{}
	consumer, started := l.client.NewConsumer([]string{l.topic}, nil), time.Now()
	for caughtUp, wait := false, time.Duration(0); !caughtUp; wait = ledgerWait {
		partitions, err := consumer.Poll(ctx, broker.PollOptions{Wait: wait})
		if err != nil && (ctx.Err() != nil || time.Since(started) > ledgerPatience) {
			return nil, err
		}
		caughtUp = err == nil
		for _, partition := range partitions {
			caughtUp = caughtUp && partition.CaughtUp
			for _, message := range partition.Messages {
				entry, err := decode(message.Value)
				if err != nil {
					return nil, fmt.Errorf("kafka: %s offset %d: %w; only the engine may write to this topic",
						partition.Partition, message.Offset, err)
				}
				if key := (Key{entry.Signal, entry.Date}); entry.Date >= since && entry.replaces(latest[key]) {
					latest[key] = entry
				}
			}
		}
	}
	finals := map[Key]string{}
	for key, entry := range latest {
		if entry.Sent {
			finals[key] = entry.ID
		}
	}
	return finals, nil
}

func (e ledgerEntry) replaces(old ledgerEntry) bool {
	order := cmp.Or(e.PublishedAt.Compare(old.PublishedAt), cmp.Compare(e.ID, old.ID))
	return order > 0 || order == 0 && e.Sent
}
