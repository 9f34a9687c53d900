package service

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/dailyalpha/dailyalpha/internal/wait"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/store"
)

const (
	retryAfter = time.Second
	// drainFor is how long a stopping engine goes on sending what it has stored.
	drainFor = 5 * time.Second
)

// publisher runs a courier for each sink, so that one that is down delays no other and no scoring.
type publisher struct {
	log   *zap.Logger
	watch *Watch
	// term is 0 on a standby, and otherwise differs each time that this engine has won the lead.
	term, terms atomic.Int64
	elected     bool
	fresh       atomic.Pointer[[]*run.Run]
	wakes       []chan struct{}
	running     sync.WaitGroup
	stopping    chan struct{}
	abandon     context.CancelFunc
}

// startPublisher is given what a new leader must wait for before it sends targets.
func startPublisher(l *Live, targetsReady func(context.Context) error) *publisher {
	p := &publisher{log: l.Log, watch: l.Watch, elected: l.Elect != nil, stopping: make(chan struct{})}
	p.fresh.Store(&[]*run.Run{})
	if !p.elected {
		p.term.Store(1)
	}
	var ctx context.Context
	ctx, p.abandon = context.WithCancel(context.Background())
	start := func(to route, ready func(context.Context) error) {
		wake := make(chan struct{}, 1)
		p.wakes = append(p.wakes, wake)
		p.running.Go(func() { p.serve(ctx, &courier{workspace: l.Workspace, sink: to, ready: ready, watch: l.Watch}, wake) })
	}
	for _, to := range l.Sinks {
		start(runRoute{to, p.freshRun}, nil)
	}
	for _, to := range l.TargetSinks {
		start(targetsRoute{to}, targetsReady)
	}
	return p
}

func (p *publisher) leads() bool { return p.term.Load() != 0 }

func (p *publisher) setLeader(leader bool) {
	if leader {
		p.log.Info("elected: this engine publishes")
		p.term.Store(p.terms.Add(1))
	} else {
		p.log.Warn("standing by: another engine may publish")
		p.term.Store(0)
	}
	p.wake()
}

// announce says that runs have been stored.
func (p *publisher) announce(runs []*run.Run) {
	p.fresh.Store(&runs)
	p.wake()
}

func (p *publisher) wake() {
	for _, wake := range p.wakes {
		wait.Wake(wake)
	}
}

func (p *publisher) freshRun(id string) *run.Run {
	for _, r := range *p.fresh.Load() {
		if r.ID == id {
			return r
		}
	}
	return nil
}

func (p *publisher) serve(ctx context.Context, c *courier, wake <-chan struct{}) {
	trouble := notice{log: p.log.With(zap.String("sink", c.sink.Name())), what: "delivery", watch: p.watch, stage: c.sink.stage()}
	var settledTerm int64
	for last := false; ; {
		var err error
		if term := p.term.Load(); term != 0 {
			c.may = func(store.Publication) bool { return p.term.Load() == term }
			if p.elected && term != settledTerm {
				err = c.takeOver(ctx)
			}
			if err == nil {
				settledTerm, err = term, c.deliver(ctx)
			}
			if !errors.Is(err, errStopping) {
				trouble.report(err)
			}
		}
		if last {
			return
		}
		var retry <-chan time.Time
		if err != nil {
			retry = time.After(retryAfter)
		}
		select {
		case <-wake:
		case <-retry:
		case <-p.stopping:
			last = true
		}
	}
}

// stop makes one more attempt at what is owed. The rest is sent at the next start.
func (p *publisher) stop() {
	close(p.stopping)
	timer := time.AfterFunc(drainFor, p.abandon)
	p.running.Wait()
	timer.Stop()
	p.abandon()
}
