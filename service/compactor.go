package service

import (
	"time"

	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/store"
)

// Compacting competes with scoring for the cores, so it waits for a lull in the feed, but not for ever.
const (
	lull               = 2 * time.Second
	compactionPatience = 30 * time.Second
)

// compactor rewrites the feed's small files as one a piece, in the background.
type compactor struct {
	workspace *store.Workspace
	log       *zap.Logger
	running   errgroup.Group
	closed    market.Date // the last day whose minute bars have stopped arriving
	wantedAt  time.Time   // zero if nothing is wanted
}

func newCompactor(workspace *store.Workspace, log *zap.Logger) *compactor {
	c := &compactor{workspace: workspace, log: log}
	c.running.SetLimit(1)
	return c
}

func (c *compactor) want(closed market.Date, now time.Time) {
	if c.closed = closed; c.wantedAt.IsZero() {
		c.wantedAt = now
	}
}

// startIfDue is given the time of the last record read.
func (c *compactor) startIfDue(now, lastRead time.Time) {
	if c.wantedAt.IsZero() || now.Sub(lastRead) < lull && now.Sub(c.wantedAt) < compactionPatience {
		return
	}
	closed := c.closed
	if c.running.TryGo(func() error {
		c.compact(closed)
		return nil
	}) {
		c.wantedAt = time.Time{}
	}
}

func (c *compactor) wait() { _ = c.running.Wait() }

func (c *compactor) compact(closed market.Date) {
	err := compactWorkspace(c.workspace, func(piece store.Piece) bool {
		return len(piece.Files) > 1 && (piece.Schema != dataset.MinuteBars || piece.Last <= closed)
	})
	if err != nil {
		c.log.Warn("compacting failed, and will be tried again", zap.Error(err))
	}
}
