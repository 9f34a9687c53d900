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
	"github.com/dailyalpha/dailyalpha/sink"
	"github.com/dailyalpha/dailyalpha/store"
)

// courier carries what is stored and owed along one route, oldest first. A crash between sending something and
// recording that sends it again, which readers of every sink can tell by its id and time.
type courier struct {
	workspace *store.Workspace
	sink      route
	// may, if set, is asked before each send.
	may func(store.Publication) bool
	// ready, if set, waits until what is stored is up to date, before a takeover compares it with the sink.
	ready func(context.Context) error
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
	lock, err := c.workspace.Lock(c.sink.stage().Name + "-" + c.sink.Name())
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
			c.sink.publications(m).Settle(at, c.sink.Name(), sent)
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
	for _, p := range *c.sink.publications(&snapshot.Manifest) {
		if _, done := c.settled[p.At]; done || !c.isOwed(p) || c.may != nil && !c.may(p) {
			continue
		}
		send, err := c.sink.read(snapshot, p)
		if err != nil { // it stays owed, in case the file is restored
			failure = cmp.Or(failure, err)
			continue
		}
		began := time.Now()
		err = send(ctx)
		if err != nil && !errors.Is(err, sink.ErrRefused) {
			return fmt.Errorf("%s is stored, and will be sent when %s is back: %w", describe(p.Slot), c.sink.Name(), err)
		}
		c.watch.ended(c.sink.stage(), began)
		if c.settled[p.At] = err == nil; err != nil {
			c.watch.update(func(s *State) { s.Lost[c.sink.Name()], s.LastLost = s.Lost[c.sink.Name()]+1, began })
			failure = cmp.Or(failure, fmt.Errorf("%s will never get %s: %w", c.sink.Name(), describe(p.Slot), err))
		}
	}
	return failure
}

func describe(slot store.Slot) string {
	if slot.Account != "" {
		return fmt.Sprintf("the set of targets for %s of %s", slot.Account, slot.Date)
	}
	return fmt.Sprintf("the %s %s of %s", slot.Signal, slot.Kind, slot.Date)
}
