package broker

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/dailyalpha/dailyalpha/internal/wait"
)

// stragglerGrace is how long data from one broker is held back for the answers of the others.
const stragglerGrace = 100 * time.Millisecond

// round is what a Poll has learnt so far. It moves no position until it is settled.
type round map[Partition]Fetched

// flight is a fetch from one broker. It outlives a Poll that returns first, and a later one takes its data.
type flight struct {
	poll      int
	positions []position
	result    chan []Fetched
	cancel    context.CancelFunc
}

// gather fetches from the brokers of the plan, and returns when all have answered or one has data.
func (c *Consumer) gather(ctx context.Context, r round, plan map[string][]position, patience time.Duration) error {
	awaited := make(map[string]bool, len(plan))
	for address := range plan {
		awaited[address] = true
	}
	var grace <-chan time.Time
	for {
		for address := range awaited {
			if c.collect(r, address, plan[address]) {
				delete(awaited, address)
			} else if c.flights[address] == nil {
				c.launch(address, plan[address], patience)
			}
		}
		if len(awaited) == 0 {
			return ctx.Err()
		}
		if grace == nil && c.hasMoved(r) {
			grace = time.After(stragglerGrace)
		}
		select {
		case <-c.landed:
		case <-grace:
			return nil
		case <-ctx.Done():
			// The next Poll must not sit out what is left of this one's wait.
			for address, f := range c.flights {
				f.cancel()
				delete(c.flights, address)
			}
			return ctx.Err()
		}
	}
}

func (c *Consumer) launch(address string, positions []position, patience time.Duration) {
	ctx, cancel := context.WithCancel(c.client.life)
	f := &flight{poll: c.polls, positions: positions, result: make(chan []Fetched, 1), cancel: cancel}
	c.flights[address] = f
	go func() {
		defer cancel()
		f.result <- c.client.read(ctx, address, positions, patience)
		wait.Wake(c.landed)
	}()
}

// collect takes a broker's answer into r if it has come, and reports whether this Poll is done with that broker.
func (c *Consumer) collect(r round, address string, wanted []position) (done bool) {
	f := c.flights[address]
	if f == nil || len(f.result) == 0 {
		return false
	}
	delete(c.flights, address)
	done = f.poll == c.polls
	for i, entry := range <-f.result {
		if f.poll != c.polls {
			// Records and failures are still news, but that there were no more records is not.
			if from := f.positions[i]; entry.Next == from.offset && entry.Err == nil || !slices.Contains(wanted, from) {
				continue
			}
			entry.CaughtUp, done = false, true
		}
		r[entry.Partition] = entry
	}
	return done
}

func (c *Consumer) hasMoved(r round) bool {
	for partition, entry := range r {
		if entry.Next > c.partitions[partition].offset {
			return true
		}
	}
	return false
}

func (r round) isQuiet() bool {
	for _, entry := range r {
		if !entry.CaughtUp {
			return false
		}
	}
	return true
}

// settle moves the positions, unless the round ends in an error, and lists every partition.
func (c *Consumer) settle(r round, err error) ([]Fetched, error) {
	partitions := c.sorted()
	var failure error
	for _, p := range partitions {
		cause := r[p.Partition].Err
		if cause == nil {
			continue
		}
		c.refreshed = time.Time{}
		if gap := (*GapError)(nil); err == nil && errors.As(cause, &gap) {
			err = gap
		}
		if failure == nil {
			failure = fmt.Errorf("kafka: %s: %w", p.Partition, cause)
		}
	}
	abandoned := err != nil
	if !abandoned && !c.hasMoved(r) {
		err = failure
	}
	entries := make([]Fetched, len(partitions))
	for i, p := range partitions {
		entry, read := r[p.Partition]
		if !read || abandoned {
			entry = Fetched{Partition: p.Partition, Next: p.offset, Err: entry.Err}
		}
		if entry.Next > p.offset {
			p.offset, p.served = entry.Next, c.polls
		}
		entries[i] = entry
	}
	return entries, err
}
