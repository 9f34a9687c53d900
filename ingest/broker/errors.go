package broker

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/segmentio/kafka-go"

	"github.com/dailyalpha/dailyalpha/internal/wait"
)

// ErrTooLarge is wrapped by the error for a message that no retry will get into its topic.
var ErrTooLarge = errors.New("message too large")

// GapError says that a partition no longer holds the offset from which reading should go on.
// Polling again does not help.
type GapError struct {
	Partition
	Offset   int64 // where reading should go on
	Earliest int64 // the first offset that the partition holds
	End      int64 // the offset of its next record
}

func (e *GapError) Error() string {
	if e.Offset < e.Earliest {
		return fmt.Sprintf("kafka: %s: offsets %d to %d expired before they were read; "+
			"import the days that they held, and lengthen the topic's retention", e.Partition, e.Offset, e.Earliest-1)
	}
	return fmt.Sprintf("kafka: %s: offset %d was reached, but the partition ends at %d; "+
		"check that this is the same cluster, and whether the topic was deleted or truncated", e.Partition, e.Offset, e.End)
}

// refusedError is a broker's error code, without the paragraph that kafka-go prints for it.
type refusedError struct {
	code   kafka.Error
	detail string
}

func (e *refusedError) Error() string {
	text := fmt.Sprintf("%s (error %d)", e.code.Title(), int(e.code))
	if e.detail != "" {
		text += ": " + e.detail
	}
	return text
}

func (e *refusedError) Unwrap() error { return e.code }

// refusal returns nil for the code of success.
func refusal(code int16, detail string) error {
	if code == 0 {
		return nil
	}
	return &refusedError{kafka.Error(code), detail}
}

// isRetriable is false for what a broker has refused and would refuse again.
func isRetriable(err error) bool {
	if code, ok := errors.AsType[kafka.Error](err); ok {
		return code.Temporary() || code == kafka.ReplicaNotAvailable || code == kafka.BrokerNotAvailable
	}
	return !errors.Is(err, ErrTooLarge)
}

// retry repeats attempt for as long as a change of leader takes, and returns its last error.
func (c *Client) retry(ctx context.Context, attempt func() error) error {
	deadline := time.Now().Add(requestTimeout)
	for {
		err := attempt()
		if err == nil || !isRetriable(err) || c.life.Err() != nil || time.Now().After(deadline) {
			return err
		}
		if wait.For(ctx, retryPause) != nil {
			return fmt.Errorf("%w (last error: %w)", ctx.Err(), err)
		}
	}
}
