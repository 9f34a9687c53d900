package service

import (
	"context"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// releaseMinutes drops from memory the minute bars of past days, all of which are stored.
func (s *session) releaseMinutes() {
	s.history.Panel.Forget(dataset.MinuteBars, func(day market.Date) bool { return !s.engine.NeedsMinutes(day) })
}

// noteLateMinutes looks among the tables of a commit for records of past days, which only the workspace has whole.
func (s *session) noteLateMinutes(stored []*dataset.Table) {
	late := false
	for _, t := range stored {
		if t.Schema != dataset.MinuteBars && t.Schema != dataset.DailyStatus {
			continue
		}
		for day := range t.DayRuns() {
			if s.engine.NeedsMinutes(day) {
				continue
			}
			late = true
			if s.Settings.Live.FinalFrom == config.MinuteBars {
				s.refold[day] = true
			}
		}
	}
	if late {
		s.releaseMinutes()
	}
}

// refoldLateMinutes sums those days again. That is an import, which the engine then notices as it does any.
func (s *session) refoldLateMinutes(ctx context.Context) error {
	for day := range s.refold {
		if _, err := FoldMinutes(ctx, s.Workspace, day, day); err != nil {
			return err
		}
		delete(s.refold, day)
	}
	return nil
}
