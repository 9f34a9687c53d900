package broker

import (
	"context"
	"errors"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol/listoffsets"
)

// read fetches from one broker, and returns an entry for each position, in their order.
func (c *Client) read(ctx context.Context, address string, positions []position, wait time.Duration) []Fetched {
	response, err := c.fetch(ctx, address, newFetch(positions, wait, brokerFetchBytes), wait)
	entries := make([]Fetched, len(positions))
	for i, p := range positions {
		entries[i] = Fetched{Partition: p.Partition, Next: p.offset, Err: err}
		if err != nil {
			continue
		}
		entry := &entries[i]
		switch s, answered := response.stretches[p.Partition]; {
		case !answered:
			// A broker that throttles a client answers with no partitions.
			entry.Err = errors.New("the broker left it out of its answer; check the quota of this user")
		case errors.Is(s.err, kafka.OffsetOutOfRange):
			entry.Err = c.measureGap(ctx, address, p, s.err)
		case s.err != nil:
			entry.Err = s.err
		default:
			entry.Messages, entry.Next, entry.Err = readCommitted(s.log, p.offset, s.abortions)
			// A new leader can be behind what was read from the old one, and then it knows of nothing newer.
			entry.CaughtUp = entry.Err == nil && p.offset <= s.lastStable && entry.Next >= s.lastStable
		}
	}
	return entries
}

func (c *Client) fetch(ctx context.Context, address string, request *rawFetch, wait time.Duration) (response *fetchResponse, err error) {
	err = c.use(ctx, address, wait+requestTimeout, func(conn *connection) error {
		response, err = conn.exchange[*fetchResponse](request)
		return err
	})
	return response, err
}

// measureGap returns a GapError, or the broker's refusal if the position turns out to be in range after all.
func (c *Client) measureGap(ctx context.Context, address string, p position, refused error) error {
	earliest, err := c.earliest(ctx, address, p.Partition)
	if err != nil {
		return err
	}
	end, err := c.offsetAt(ctx, address, p.Partition, kafka.LastOffset)
	if err != nil {
		return err
	}
	if p.offset < earliest || p.offset > end {
		return &GapError{Partition: p.Partition, Offset: p.offset, Earliest: earliest, End: end}
	}
	return refused
}

// offsetAt returns the offset of one edge of a partition: kafka.FirstOffset or kafka.LastOffset.
func (c *Client) offsetAt(ctx context.Context, address string, partition Partition, edge int64) (int64, error) {
	response, err := c.ask[*listoffsets.Response](ctx, address, &listoffsets.Request{
		ReplicaID: none,
		Topics: []listoffsets.RequestTopic{{Topic: partition.Topic, Partitions: []listoffsets.RequestPartition{{
			Partition: int32(partition.ID), CurrentLeaderEpoch: none, Timestamp: edge,
		}}}},
	})
	if err != nil {
		return NoOffset, err
	}
	if len(response.Topics) != 1 || len(response.Topics[0].Partitions) != 1 {
		return NoOffset, errors.New("the broker did not list its offsets")
	}
	listed := response.Topics[0].Partitions[0]
	if err := refusal(listed.ErrorCode, ""); err != nil {
		return NoOffset, err
	}
	return listed.Offset, nil
}

func (c *Client) earliest(ctx context.Context, address string, partition Partition) (int64, error) {
	return c.offsetAt(ctx, address, partition, kafka.FirstOffset)
}
