package broker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/dailyalpha/dailyalpha/internal/wait"
)

// NoOffset is the position in a partition whose earliest offset could not be learnt yet.
// NewConsumer takes it to mean that there is no stored offset.
const NoOffset int64 = -1

const metadataLifetime = time.Second

var errVanished = errors.New("it was read before but does not exist now; check that this is the same cluster")

// Fetched is what one Poll learnt of one partition.
type Fetched struct {
	Partition
	Messages []Message
	// Next is the position after Messages, past any transaction markers and aborted records.
	Next int64
	// CaughtUp says that Next is at the last stable offset, as seen by a request sent during this Poll.
	CaughtUp bool
	// Err is why the partition could not be read beyond Next.
	Err error
}

// PollOptions shape one Poll.
type PollOptions struct {
	Wait    time.Duration      // the longest wait when there is nothing new
	Paused  map[Partition]bool // partitions not to read
	Refresh bool               // first ask the brokers for new topics and partitions, else done once a second
}

// Consumer reads the committed records of every partition of some topics. It is for one goroutine.
// It joins no group and commits nothing to Kafka: the caller stores the offsets with the data.
type Consumer struct {
	client     *Client
	topics     []string
	partitions map[Partition]*progress
	refreshed  time.Time // zero when the leaders are in doubt
	polls      int

	flights  map[string]*flight // by broker
	watchers map[string]*watcher
	// landed and woken are signalled when a flight or a watcher ends.
	landed, woken chan struct{}
}

// progress is how far one partition has been read.
type progress struct {
	position
	exists bool
	leader string
	served int // the last poll in which it moved
}

// NewConsumer starts each partition at its entry in offsets, or else at its earliest record.
// Topics that do not exist are found once someone creates them.
func (c *Client) NewConsumer(topics []string, offsets map[Partition]int64) *Consumer {
	consumer := &Consumer{
		client: c, topics: slices.Compact(slices.Sorted(slices.Values(topics))), partitions: map[Partition]*progress{},
		flights: map[string]*flight{}, watchers: map[string]*watcher{},
		landed: make(chan struct{}, 1), woken: make(chan struct{}, 1),
	}
	for partition, offset := range offsets {
		if offset >= 0 && slices.Contains(topics, partition.Topic) {
			consumer.partitions[partition] = &progress{position: position{partition, offset}}
		}
	}
	return consumer
}

// Poll reads one round, and returns an entry for every known partition, sorted by topic and number.
// Paused and failing partitions are never CaughtUp.
//
// An error never comes with messages and moves no position, so it is safe to drop the entries and poll again.
// While other partitions have data, a failure shows only in its entry's Err. A *GapError is returned at once,
// and is the one error that does not pass.
func (c *Consumer) Poll(ctx context.Context, options PollOptions) ([]Fetched, error) {
	c.polls++
	started := time.Now()
	round, err := c.poll(ctx, options)
	entries, err := c.settle(round, err)
	var gap *GapError
	if err != nil && !errors.As(err, &gap) {
		// A dead broker refuses at once, which would make the caller's loop spin.
		_ = wait.For(ctx, min(options.Wait, retryPause)-time.Since(started))
	}
	return entries, err
}

func (c *Consumer) poll(ctx context.Context, options PollOptions) (round, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if options.Refresh || time.Since(c.refreshed) > metadataLifetime {
		if err := c.refresh(ctx); err != nil {
			return nil, fmt.Errorf("kafka: %w", err)
		}
	}
	r := round{}
	plan := c.plan(ctx, r, options.Paused)
	if len(plan) <= 1 {
		if len(plan) == 0 && len(r) == 0 {
			_ = wait.For(ctx, options.Wait)
		}
		return r, c.gather(ctx, r, plan, options.Wait)
	}
	// A broker that holds a request open tells nothing until it answers. So with several, ask all without
	// waiting, and when any has news ask all again: CaughtUp is then no older than the news.
	for deadline := time.Now().Add(options.Wait); ; clear(r) {
		err := c.gather(ctx, r, plan, 0)
		left := time.Until(deadline)
		if err != nil || left < time.Millisecond || !r.isQuiet() || c.hasMoved(r) {
			return r, err
		}
		c.watch(ctx, plan, left)
	}
}

func (c *Consumer) refresh(ctx context.Context) error {
	leaders, err := c.client.leaders(ctx, c.topics...)
	if err != nil {
		c.refreshed = time.Time{}
		return err
	}
	c.refreshed = time.Now()
	for partition, p := range c.partitions {
		if p.exists = partition.ID < len(leaders[partition.Topic]); !p.exists && p.offset <= 0 {
			delete(c.partitions, partition) // nothing was ever read from it
		}
	}
	for topic, addresses := range leaders {
		for id, address := range addresses {
			partition := Partition{topic, id}
			if c.partitions[partition] == nil {
				c.partitions[partition] = &progress{position: position{partition, NoOffset}, exists: true}
			}
			c.partitions[partition].leader = address
		}
	}
	return nil
}

// plan says what to ask of each broker, and notes in r the partitions that cannot be asked for.
// Those that have waited longest come first, since a broker stops filling its answer at the size limit.
func (c *Consumer) plan(ctx context.Context, r round, paused map[Partition]bool) map[string][]position {
	queue := c.sorted()
	slices.SortStableFunc(queue, func(a, b *progress) int { return cmp.Compare(a.served, b.served) })
	plan, unreachable := map[string][]position{}, map[string]error{}
	for _, p := range queue {
		var err error
		switch {
		case paused[p.Partition]:
			continue
		case !p.exists:
			err = errVanished
		case p.leader == "":
			err = errNoLeader
		case p.offset < 0:
			if err = unreachable[p.leader]; err == nil {
				p.offset, err = c.client.earliest(ctx, p.leader, p.Partition)
			}
			if !errors.As(err, new(*refusedError)) {
				unreachable[p.leader] = err // one timeout a broker, not one a partition
			}
		}
		if err != nil {
			r[p.Partition] = Fetched{Partition: p.Partition, Next: p.offset, Err: err}
		} else {
			plan[p.leader] = append(plan[p.leader], p.position)
		}
	}
	return plan
}

func (c *Consumer) sorted() []*progress {
	all := make([]*progress, 0, len(c.partitions))
	for _, p := range c.partitions {
		all = append(all, p)
	}
	slices.SortFunc(all, func(a, b *progress) int { return comparePartitions(a.Partition, b.Partition) })
	return all
}

func comparePartitions(a, b Partition) int {
	return cmp.Or(cmp.Compare(a.Topic, b.Topic), cmp.Compare(a.ID, b.ID))
}
