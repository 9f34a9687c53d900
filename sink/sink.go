// Package sink publishes runs and targets to Kafka and ClickHouse. docs/outputs.md describes what a reader finds there.
package sink

import (
	"context"
	"errors"
	"time"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
)

// callTimeout bounds every call, so that a server that hangs looks like one that is down.
const callTimeout = 30 * time.Second

// ErrRefused is wrapped by the error for a publication that no retry will get into the sink.
var ErrRefused = errors.New("refused")

// Key names one signal's cross-section.
type Key struct {
	Signal string
	Date   market.Date
}

// Sink is a place where desks read scores. It is safe for concurrent use, and outlasts its server's outages.
type Sink interface {
	// Name says which sink this is, for logs and for the record of deliveries.
	Name() string
	// Send makes a publication readable, whole or not at all. Sending it again changes nothing for readers.
	// The latest of a signal, date and kind is the one with the greatest PublishedAt, whatever the order of sending.
	Send(ctx context.Context, publication run.Publication) error
	// Finals returns the run id of the latest final of each signal and date, from since on.
	// It leaves out any that it cannot vouch for, so that the caller sends those again.
	Finals(ctx context.Context, since market.Date) (map[Key]string, error)
	// Close releases the sink's own connections.
	Close() error
}
