package service

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/dailyalpha/dailyalpha/engine"
	"github.com/dailyalpha/dailyalpha/ingest/broker"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/sink"
	"github.com/dailyalpha/dailyalpha/store"
)

// Live is the live engine's driver.
type Live struct {
	Setup
	// Connect starts reading topics, each partition at its offset or else at its earliest record.
	Connect     func(topics []string, offsets map[broker.Partition]int64) Source
	Rejects     Producer
	Sinks       []sink.Sink
	TargetSinks []sink.Targets
	// Elect, if set, stands for election until its context ends. Without it this engine always publishes.
	Elect func(ctx context.Context, onChange func(leader bool)) error
	// AcceptGaps goes on from the earliest record left, where stored offsets are no longer in Kafka.
	AcceptGaps bool
	Log        *zap.Logger
	Now        func() time.Time
	Watch      *Watch // may be nil
}

// session is a live engine between its start and its stop.
type session struct {
	*Live
	scoring   *scoring
	engine    *engine.Live
	history   *History
	reach     Reach // what the history is kept to
	intake    *intake
	publisher *publisher
	compactor *compactor
	tap       *tap
	targets   *liveTargets

	imports                int // the workspace's count when the history was loaded
	committedAt, checkedAt time.Time
	reading, storing, held notice
	refold                 map[market.Date]bool  // past days whose summed bars are out of date
	failures               map[store.Slot]string // the last error logged for each
	closed                 market.Date           // a day that has its final, until the next has been prepared
	standing               bool                  // for election
	unstored               bool                  // a task was given up half done
}

// Run recovers from the workspace and then scores the feed until the context ends, which is a clean stop.
func (l *Live) Run(ctx context.Context) error {
	lock, err := l.Workspace.Lock("serve")
	if err != nil {
		return err
	}
	defer lock.Close() //nolint:errcheck // closing the file ends the lock whatever it returns
	if mine, err := lock.TryLock(); err != nil {
		return err
	} else if !mine {
		return fmt.Errorf("another engine is serving %s; give each engine a workspace of its own", l.Workspace.Dir())
	}
	s := &session{
		Live: l, failures: map[store.Slot]string{}, refold: map[market.Date]bool{},
		tap:     &tap{Runtime: l.Runtime, watch: l.Watch},
		reading: notice{log: l.Log, what: "reading Kafka", watch: l.Watch, stage: Stage{Name: Reading}},
		storing: notice{log: l.Log, what: "storing", watch: l.Watch, stage: Stage{Name: Storing}},
		held:    notice{log: l.Log, what: "completing the day"},
	}
	s.targets = newLiveTargets(l)
	tapped := l.Setup
	tapped.Runtime = s.tap
	if s.scoring, err = newScoring(ctx, tapped); err != nil {
		return err
	}
	defer s.scoring.models.close()
	if err = s.recover(); err == nil {
		err = s.serve(ctx)
	}
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		return nil
	}
	return err
}

func (s *session) serve(ctx context.Context) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	// The lead is given up last, when all that was stored has been sent.
	election, resign := context.WithCancel(context.WithoutCancel(ctx))
	var electing sync.WaitGroup
	defer electing.Wait()
	defer resign()
	s.publisher = startPublisher(s.Live, s.targets.awaitCurrent)
	defer s.publisher.stop()
	defer s.targets.start(ctx, s.publisher.wake)()
	s.compactor = newCompactor(s.Workspace, s.Log)
	defer s.compactor.wait()
	defer s.intake.discard()

	s.Log.Info("serving", zap.String("workspace", s.Workspace.Dir()))
	var err error
	for err == nil {
		s.show()
		var whole bool
		if whole, err = s.step(ctx); s.Elect != nil && !s.standing && whole && s.engine.UpToDate(s.Now()) {
			s.standing = true
			electing.Go(func() {
				if err := s.Elect(election, s.publisher.setLeader); err != nil {
					fail(err)
				}
			})
		}
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if stopErr := s.stop(); stopErr != nil {
		return stopErr
	}
	return err
}
