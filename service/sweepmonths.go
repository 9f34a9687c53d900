package service

import (
	"context"

	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/market/run"
)

// Months visits the universes a month at a time, for work that is shared between days or spread over them.
func (s *Sweep) Months(ctx context.Context, reach Reach, visit func([]features.Universe) error) error {
	return s.months(ctx, reach, visit)
}

// Note adds to the Caveats what a visitor found degraded.
func (s *Sweep) Note(degraded []run.Degradation) { s.note(degraded) }
