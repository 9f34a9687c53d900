package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/engine"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/sink"
	"github.com/dailyalpha/dailyalpha/store"
)

// courier carries the stored runs that one sink is owed, oldest first. A crash between sending a run and
// recording that sends it again, which readers of every sink can tell by its id and time.
type courier struct {
	workspace *store.Workspace
	sink      sink.Sink
	// may, if set, is asked before each send.
	may func(store.Publication) bool
	// inMemory, if set, may have a run at hand that would otherwise be read back.
	inMemory func(id string) *run.Run
	// settled has what was sent, or refused for good, and is not recorded yet. A full disk must not bring it again.
	settled map[time.Time]bool
	watch   *Watch
}

// destinations names the sinks that get a signal's runs. A shadow stays off Kafka, where desks act on what comes.
func destinations(sinks []sink.Sink, signal engine.Signal) []string {
	var names []string
	for _, to := range sinks {
		if !signal.Shadow || to.Name() != config.KafkaSink {
			names = append(names, to.Name())
		}
	}
	return names
}

func (c *courier) isOwed(p store.Publication) bool { return slices.Contains(p.Owed, c.sink.Name()) }

// deliver sends all that is owed. A run that the sink refuses for good is an error, but holds up no other.
func (c *courier) deliver(ctx context.Context) error {
	// A batch beside a live engine must not send the same runs at the same time.
	lock, err := c.workspace.Lock("deliver-" + c.sink.Name())
	if err != nil {
		return err
	}
	defer lock.Close() //nolint:errcheck // closing the file ends the lock whatever it returns
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return err
	}
	snapshot, err := c.workspace.Snapshot()
	if err != nil {
		return err
	}
	failure := c.sendOwed(ctx, snapshot)
	if len(c.settled) == 0 {
		return failure
	}
	_, err = c.workspace.Update(func(m *store.Manifest) {
		for at, sent := range c.settled {
			m.Settle(at, c.sink.Name(), sent)
		}
	})
	if err == nil {
		clear(c.settled)
	}
	return cmp.Or(err, failure)
}

func (c *courier) sendOwed(ctx context.Context, snapshot *store.Snapshot) (failure error) {
	if c.settled == nil {
		c.settled = map[time.Time]bool{}
	}
	for _, p := range snapshot.Publications {
		if _, done := c.settled[p.At]; done || !c.isOwed(p) || c.may != nil && !c.may(p) {
			continue
		}
		r, err := c.read(snapshot, p)
		if err != nil { // it stays owed, in case the file is restored
			failure = cmp.Or(failure, err)
			continue
		}
		began := time.Now()
		err = c.sink.Send(ctx, run.Publication{PublishedAt: p.At, Run: r})
		if err != nil && !errors.Is(err, sink.ErrRefused) {
			return fmt.Errorf("the %s %s of %s is stored, and will be sent when %s is back: %w", p.Signal, p.Kind, p.Date, c.sink.Name(), err)
		}
		c.watch.ended(Stage{Sending, c.sink.Name()}, began)
		if c.settled[p.At] = err == nil; err != nil {
			c.watch.update(func(s *State) { s.Lost[c.sink.Name()], s.LastLost = s.Lost[c.sink.Name()]+1, began })
			failure = cmp.Or(failure, fmt.Errorf("%s will never get the %s %s of %s: %w", c.sink.Name(), p.Signal, p.Kind, p.Date, err))
		}
	}
	return failure
}

func (c *courier) read(snapshot *store.Snapshot, p store.Publication) (*run.Run, error) {
	if c.inMemory != nil {
		if r := c.inMemory(p.RunID); r != nil {
			return r, nil
		}
	}
	return snapshot.Run(p)
}
