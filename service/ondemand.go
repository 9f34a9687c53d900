package service

import (
	"context"
	"sync"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/sink"
)

// OpenOnDemand returns a sink that connects at its first use, and tries again at each use until that works.
func OpenOnDemand(name string, open func(context.Context) (sink.Sink, error)) sink.Sink {
	return &onDemand{name: name, open: open}
}

type onDemand struct {
	name   string
	open   func(context.Context) (sink.Sink, error)
	mu     sync.Mutex
	opened sink.Sink
}

func (s *onDemand) Name() string { return s.name }

func (s *onDemand) get(ctx context.Context) (sink.Sink, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.opened == nil {
		opened, err := s.open(ctx)
		if err != nil {
			return nil, err
		}
		s.opened = opened
	}
	return s.opened, nil
}

func (s *onDemand) Send(ctx context.Context, p run.Publication) error {
	opened, err := s.get(ctx)
	if err != nil {
		return err
	}
	return opened.Send(ctx, p)
}

func (s *onDemand) Finals(ctx context.Context, since market.Date) (map[sink.Key]string, error) {
	opened, err := s.get(ctx)
	if err != nil {
		return nil, err
	}
	return opened.Finals(ctx, since)
}

func (s *onDemand) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.opened == nil {
		return nil
	}
	return s.opened.Close()
}
