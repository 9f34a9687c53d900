package doctor

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/store"
)

// latest is a history that has its last trading day loaded.
type latest struct {
	*service.History
	date market.Date
}

// checkData returns no latest day if the workspace has none, or cannot be read.
func (d Doctor) checkData(ctx context.Context) ([]Finding, *latest) {
	const check = "data"
	snapshot, err := d.Workspace.Snapshot()
	if err != nil {
		return []Finding{FromError(check, Failure, err)}, nil
	}
	loaded, s, err := d.survey(ctx)
	if err != nil {
		finding := FromError(check, Failure, err)
		finding.Advice = cmp.Or(finding.Advice, "restore the file from a backup")
		return []Finding{finding}, nil
	}
	last, calendar := &latest{loaded, s.latest.date}, loaded.Panel.Calendar()
	span := found(check, OK, "bars of %d stocks, from %s to %s", len(s.stocks), s.days[0].date, last.date)
	if next := calendar.NextOpen(last.date); next < d.Today {
		span = found(check, Warning, "%s; those from %s on are lacking", span.Detail, next).advise("import them if you score today's market")
	}
	return slices.Concat([]Finding{span}, s.gaps(d.Settings.Universe.MinCoverage), d.checkReference(snapshot, last), undelivered(snapshot)), last
}

func (d Doctor) survey(ctx context.Context) (*service.History, *survey, error) {
	history, err := service.LoadHistory(d.Workspace)
	if err != nil {
		return nil, nil, err
	}
	first, last, err := history.Span()
	if err != nil {
		return nil, nil, err
	}
	s, date := &survey{stocks: map[market.Symbol]*lastBar{}}, first
	err = history.Walk(ctx, first, last, service.Reach{Back: 1}, func(market.Calendar) error {
		// Every date of the month, as stray bars may lie on one that is no trading day.
		for end := min(last, date.MonthEnd()); date <= end; date++ {
			s.add(history.Panel, date)
		}
		if d.Progress != nil {
			d.Progress(int(date-first), int(last-first)+1)
		}
		return nil
	})
	if err == nil && s.latest == nil {
		err = service.ErrNoBars
	}
	return history, s, err
}

func undelivered(snapshot *store.Snapshot) (findings []Finding) {
	owed := map[string]int{}
	for _, p := range snapshot.Publications {
		for _, sink := range p.Owed {
			owed[sink]++
		}
	}
	for _, sink := range slices.Sorted(maps.Keys(owed)) {
		findings = append(findings, Finding{
			"delivery", Warning, fmt.Sprintf("%d runs have not reached %s", owed[sink], sink),
			"the next score or serve sends them, once it answers; a standby keeps them until it is elected",
		})
	}
	return findings
}
