package service

import (
	"context"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/sink"
	"github.com/dailyalpha/dailyalpha/store"
)

// route is the way of one kind of thing, runs or targets, from the workspace to one sink.
type route interface {
	Name() string // the sink's
	Finals(ctx context.Context, since market.Date) (map[sink.Key]string, error)
	// stage tells the route from the sink's other one, which must not hold it up.
	stage() Stage
	publications(*store.Manifest) *store.Publications
	// read returns a function that sends a publication.
	read(*store.Snapshot, store.Publication) (func(context.Context) error, error)
}

type runRoute struct {
	sink.Sink
	// inMemory, if set, may have a run at hand that would otherwise be read back.
	inMemory func(id string) *run.Run
}

func (to runRoute) stage() Stage { return Stage{Sending, to.Name()} }

func (runRoute) publications(m *store.Manifest) *store.Publications { return &m.Publications }

func (to runRoute) read(snapshot *store.Snapshot, p store.Publication) (_ func(context.Context) error, err error) {
	var r *run.Run
	if to.inMemory != nil {
		r = to.inMemory(p.RunID)
	}
	if r == nil {
		r, err = snapshot.Run(p)
	}
	return func(ctx context.Context) error { return to.Send(ctx, run.Publication{PublishedAt: p.At, Run: r}) }, err
}

type targetsRoute struct{ sink.Targets }

func (to targetsRoute) stage() Stage { return Stage{SendingTargets, to.Name()} }

func (targetsRoute) publications(m *store.Manifest) *store.Publications { return &m.Targets }

func (to targetsRoute) read(snapshot *store.Snapshot, p store.Publication) (func(context.Context) error, error) {
	publication, err := snapshot.ReadTargets(p)
	return func(ctx context.Context) error { return to.Send(ctx, publication) }, err
}
