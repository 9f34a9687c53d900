package sink

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/dailyalpha/dailyalpha/config"
)

// KafkaTopics returns the topics that the Kafka sink writes, given that of the scores.
func KafkaTopics(scores string) []string { return []string{scores, config.FinalsTopic(scores)} }

// InspectClickHouse logs in, and returns the version of the database's schema, -1 if it has none, and the version
// that this build writes. It changes nothing.
func InspectClickHouse(ctx context.Context, settings config.ClickHouse) (applied, known int, err error) {
	s, err := openClickHouse(settings, time.Hour) // no preview is written
	if err != nil {
		return 0, 0, fmt.Errorf("clickhouse: %w", err)
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	versions, err := s.schema.migrations()
	if err != nil {
		return 0, 0, err
	}
	// The driver's handshake does not heed the context.
	answered := make(chan error, 1)
	go func() { answered <- s.conn.Ping(ctx) }()
	select {
	case err = <-answered:
	case <-ctx.Done():
		err = errors.New("it does not answer in time")
	}
	if err != nil {
		return 0, 0, s.describe(fmt.Errorf("%w; %s", err, connectAdvice(err)))
	}
	if applied, err = s.appliedVersion(ctx); err != nil {
		return 0, 0, s.describe(err)
	}
	return applied, len(versions) - 1, nil
}
