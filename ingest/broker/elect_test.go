package broker_test

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/dailyalpha/dailyalpha/config"
)

// ballot fails its test if two candidates ever lead at once.
type ballot struct {
	*cluster
	group   string
	leaders atomic.Int32
}

type candidate struct {
	leading atomic.Bool
	changes atomic.Int32
	resign  func()
	crash   func() // its connections close, and it never leaves the group
}

func newBallot(c *cluster) *ballot {
	return &ballot{cluster: c, group: c.settings.TopicPrefix + "election"}
}

func (b *ballot) stand(settings config.Kafka) *candidate {
	client := dial(b.t, settings)
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	var crashed atomic.Bool
	c := &candidate{
		resign: func() { cancel(); running.Wait() },
		crash:  func() { crashed.Store(true); client.Close(); running.Wait() },
	}
	running.Go(func() {
		err := client.Elect(ctx, b.group, func(leader bool) {
			if !leader {
				b.leaders.Add(-1)
			} else if b.leaders.Add(1) > 1 {
				b.t.Error("two candidates lead at once")
			}
			c.changes.Add(1)
			c.leading.Store(leader)
		})
		if (err != nil) != crashed.Load() {
			b.t.Errorf("Elect returned %v", err)
		}
	})
	b.t.Cleanup(c.resign)
	return c
}

func (b *ballot) awaitMembers(count int) {
	b.t.Helper()
	eventually(b.t, "the group has settled", func() bool {
		groups, err := b.admin.DescribeGroups(b.t.Context(), b.group)
		return err == nil && groups[b.group].State == "Stable" && len(groups[b.group].Members) == count
	})
}

// leaderAndStandby returns once the second has joined.
func (b *ballot) leaderAndStandby(leaderSettings config.Kafka) (leader, standby *candidate) {
	b.t.Helper()
	leader = b.stand(leaderSettings)
	eventually(b.t, "the only candidate leads", leader.leading.Load)
	standby = b.stand(b.settings)
	b.awaitMembers(2)
	return leader, standby
}

func (b *ballot) expectTakeover(standby *candidate, limit time.Duration, cause func()) {
	b.t.Helper()
	started := time.Now()
	cause()
	eventually(b.t, "the standby leads", standby.leading.Load)
	took := time.Since(started)
	if b.t.Logf("the standby led after %s", took); took > limit {
		b.t.Errorf("that is over %s", limit)
	}
}

func TestLeaderThatResignsIsReplacedBeforeItsSessionEnds(t *testing.T) {
	t.Parallel()
	b := newBallot(newCluster(t))
	leader, standby := b.leaderAndStandby(b.settings)
	b.expectTakeover(standby, 5*time.Second, leader.resign)
}

func TestStandbyLeadsSoonAfterTheLeaderCrashes(t *testing.T) {
	t.Parallel()
	b := newBallot(newCluster(t))
	leader, standby := b.leaderAndStandby(b.settings)
	b.expectTakeover(standby, 15*time.Second, leader.crash)
}

func TestLeaderKeepsTheLeadWhileStandbysComeAndGo(t *testing.T) {
	t.Parallel()
	b := newBallot(newCluster(t))
	leader, standby := b.leaderAndStandby(b.settings)
	// The rebalance for the newcomer waits a whole session for the dead member, which is longer than a lease.
	standby.crash()
	first := b.stand(b.settings)
	second := b.stand(b.settings)
	b.awaitMembers(3)
	first.resign()
	b.awaitMembers(2)
	if changes := leader.changes.Load() + standby.changes.Load() + first.changes.Load() + second.changes.Load(); changes != 1 {
		t.Fatalf("the lead changed %d times", changes)
	}
}
