package service

import (
	"context"
	"encoding/json"
	"time"

	"github.com/dailyalpha/dailyalpha/internal/parallel"
	"github.com/dailyalpha/dailyalpha/internal/wait"
	"github.com/dailyalpha/dailyalpha/store"
)

// commit stores the records read so far, their offsets and any run, together. While that fails, as on a full disk,
// nothing more is read or sent: Kafka keeps the feed until there is room.
func (s *session) commit(ctx context.Context, result *scored) error {
	for {
		err := s.tryCommit(result)
		if s.storing.report(err); err == nil {
			return nil
		}
		if err := wait.For(ctx, retryAfter); err != nil {
			return err
		}
	}
}

func (s *session) tryCommit(result *scored) (err error) {
	feed := s.intake.feed
	if feed.Progress, err = json.Marshal(s.engine.Progress()); err != nil {
		return err
	}
	tx, addRecords := s.intake.stage()
	defer tx.Discard()
	if err := parallel.Try(2, func(i int) error {
		switch {
		case i == 0:
			return addRecords()
		case result == nil:
			return nil
		}
		return tx.Publish(result.Run, result.sinks)
	}); err != nil {
		return err
	}
	tx.Update(func(m *store.Manifest) {
		m.Feed = feed
		if result != nil {
			s.targets.markDue(m, store.SlotOf(result.Run))
		}
		m.ExpirePreviews(time.Now().Add(-s.Settings.Live.PreviewRetention))
	})
	snapshot, err := tx.Commit()
	if err != nil {
		return err
	}
	s.history.snapshot, s.committedAt = snapshot, s.Now()
	s.noteLateMinutes(s.intake.tables)
	s.intake.committed()
	return nil
}

// stop commits what has been read, and leaves the datasets compact for other tools.
func (s *session) stop() error {
	if s.publisher.leads() {
		s.intake.rejects.restedAt = time.Time{}
		s.intake.rejects.flush(context.Background())
	}
	if s.unstored { // the progress counts runs that were never stored, so the next start must go by the last commit
		return nil
	}
	if s.intake.moved {
		if err := s.tryCommit(nil); err != nil {
			return err
		}
	}
	if err := s.refoldLateMinutes(context.Background()); err != nil {
		return err
	}
	s.compactor.compact(s.compactor.closed)
	s.Log.Info("stopped")
	return nil
}
