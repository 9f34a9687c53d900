package broker

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/segmentio/kafka-go"

	"github.com/dailyalpha/dailyalpha/internal/wait"
)

const (
	// sessionTimeout is the shortest that brokers allow by default.
	sessionTimeout    = 6 * time.Second
	rebalanceTimeout  = 12 * time.Second
	heartbeatInterval = 400 * time.Millisecond
	heartbeatTimeout  = 3 * time.Second
	// stepDownMargin is how long a leader steps down before the coordinator could drop it.
	stepDownMargin = 1500 * time.Millisecond
)

// Elect stands for leader among those that use the same group, until ctx ends. It then steps down, leaves the
// group and returns nil. It outlasts broker outages, and returns an error only for what Kafka refuses for good.
//
// The leader is the owner of the one partition of a topic named like the group. It keeps the lead when others
// join or leave. Without word from the coordinator it steps down 1.5 s before that could choose another.
// onChange is called at each change, from the calling goroutine, and must return promptly.
func (c *Client) Elect(ctx context.Context, group string, onChange func(leader bool)) error {
	for {
		_, err := c.EnsureTopic(ctx, group, 1)
		if err == nil {
			break
		}
		if wait.For(ctx, retryPause) != nil {
			return nil
		}
		if !isRetriable(err) || c.life.Err() != nil {
			return err
		}
	}
	e := &election{client: c, seat: seat{group: group}, onChange: onChange, mustJoin: true}
	if err := e.run(ctx); err != nil {
		return fmt.Errorf("kafka: election in group %s: %w", group, err)
	}
	return nil
}

// election is one candidate. Joins and heartbeats run beside its loop, so that neither can delay stepping down,
// and beside each other, so that a leader keeps its lease while a rebalance waits for a dead member.
type election struct {
	client   *Client
	onChange func(leader bool)
	seat     seat
	mustJoin bool
	leading  bool
	joining  chan outcome // nil unless a join is in flight
	beating  chan outcome
	// stable is when the last heartbeat was sent that found no rebalance under way.
	stable   time.Time
	leaseEnd time.Time
}

type outcome struct {
	seat seat
	sent time.Time
	err  error
}

func (e *election) run(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer func() {
		e.lead(false)
		cancel()
		if e.joining != nil {
			e.seat = (<-e.joining).seat
		}
		e.client.leave(ctx, e.seat)
	}()
	ticker := time.NewTicker(heartbeatInterval)
	defer ticker.Stop()
	for e.send(ctx); ; {
		var expiry <-chan time.Time
		if e.leading {
			expiry = time.After(time.Until(e.leaseEnd))
		}
		var err error
		select {
		case <-ctx.Done():
			return nil
		case <-e.client.life.Done():
			return errors.New("the client was closed")
		case <-expiry:
		case <-ticker.C:
			e.send(ctx)
		case joined := <-e.joining:
			err = e.afterJoin(ctx, joined)
		case beat := <-e.beating:
			e.afterHeartbeat(ctx, beat)
		}
		if err != nil {
			return err
		}
		e.lead(e.seat.owner && time.Now().Before(e.leaseEnd))
	}
}

func (e *election) send(ctx context.Context) {
	s, now := e.seat, time.Now()
	if e.mustJoin && e.joining == nil {
		result := make(chan outcome, 1)
		e.joining = result
		go func() {
			joined, err := e.client.join(ctx, s)
			result <- outcome{joined, now, err}
		}()
	} else if s.generation > 0 && e.beating == nil {
		result := make(chan outcome, 1)
		e.beating = result
		go func() { result <- outcome{s, now, e.client.heartbeat(ctx, s)} }()
	}
}

func (e *election) afterJoin(ctx context.Context, joined outcome) error {
	e.joining, e.seat = nil, joined.seat
	switch err := joined.err; {
	case err == nil:
		e.mustJoin = false
		e.send(ctx)
	case errors.Is(err, kafka.MemberIDRequired):
		e.send(ctx)
	case errors.Is(err, kafka.UnknownMemberId):
		e.seat = seat{group: e.seat.group}
	case errors.Is(err, kafka.RebalanceInProgress), errors.Is(err, kafka.IllegalGeneration):
	case errors.Is(err, kafka.InvalidSessionTimeout):
		return fmt.Errorf("%w; lower the brokers' group.min.session.timeout.ms to %d", err, sessionTimeout.Milliseconds())
	case errors.Is(err, kafka.GroupAuthorizationFailed):
		return fmt.Errorf("%w; grant this user Read on the group", err)
	case !isRetriable(err):
		return err
	}
	return nil
}

func (e *election) afterHeartbeat(ctx context.Context, beat outcome) {
	e.beating = nil
	if beat.seat != e.seat {
		return
	}
	rebalancing := errors.Is(beat.err, kafka.RebalanceInProgress)
	if beat.err == nil {
		e.stable = beat.sent
	}
	if beat.err == nil || rebalancing {
		// A member is dropped a session after its last heartbeat, or for not joining a rebalance in time.
		safe := min(sessionTimeout, rebalanceTimeout-min(beat.sent.Sub(e.stable), rebalanceTimeout))
		e.leaseEnd = beat.sent.Add(safe - stepDownMargin)
	}
	if errors.Is(beat.err, kafka.UnknownMemberId) {
		e.leaseEnd = time.Time{}
	}
	if beat.err != nil && !e.mustJoin {
		e.mustJoin = true
		e.send(ctx)
	}
}

func (e *election) lead(leading bool) {
	if leading != e.leading {
		e.leading = leading
		e.onChange(leading)
	}
}
