package service

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/dailyalpha/dailyalpha/internal/wait"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/store"
)

// Replay publishes a workspace's market data as a feed would: day by day, and within a day in order of time.
type Replay struct {
	Workspace *store.Workspace
	Feed      *FeedWriter
	From, To  market.Date
	// Speed is how many seconds of trading pass in one. Zero is as fast as Kafka takes them.
	Speed float64
	// Datasets, if any, are the only ones sent.
	Datasets []*dataset.Schema
	// Sent, if set, is told of each day with its number of records.
	Sent func(day market.Date, records int)
}

// standing are the datasets of which an engine needs the earlier records too.
var standing = []*dataset.Schema{dataset.Industries, dataset.Names, dataset.ShareCounts}

// Run sends every day from From to To that has bars.
func (r Replay) Run(ctx context.Context) error {
	snapshot, err := r.Workspace.Snapshot()
	if err != nil {
		return err
	}
	reader := &dayReader{snapshot: snapshot, held: map[*dataset.Schema]heldPiece{}}
	since, days := market.Date(0), 0
	for day := range reader.candidates(r.From, r.To) {
		tables, err := r.tablesOf(reader, since, day)
		if err != nil {
			return err
		}
		if tables == nil {
			continue
		}
		records, err := r.sendDay(ctx, tables)
		if err != nil {
			return err
		}
		if since, days = day+1, days+1; r.Sent != nil {
			r.Sent(day, records)
		}
	}
	if days == 0 {
		return fmt.Errorf("the workspace has no bars from %s to %s", r.From, r.To)
	}
	return nil
}

// tablesOf returns what a feed sends on a day, given that it has sent everything before since; or nil without bars.
func (r Replay) tablesOf(reader *dayReader, since, day market.Date) (map[*dataset.Schema]*dataset.Table, error) {
	tables := map[*dataset.Schema]*dataset.Table{}
	for _, schema := range dataset.All {
		from, to := cmp.Or(since, r.From), day
		switch {
		case schema.IsFlow():
			from = day
		case schema == dataset.Calendar || schema == dataset.Securities:
			if since != 0 {
				continue
			}
			from, to = 0, market.MaxDate
		case slices.Contains(standing, schema):
			from = since
		}
		t, err := reader.between(schema, from, to)
		if err != nil {
			return nil, err
		}
		tables[schema] = t
	}
	bars, minutes := tables[dataset.DailyBars], tables[dataset.MinuteBars]
	if bars.Len()+minutes.Len() == 0 {
		return nil, nil
	}
	if tables[dataset.DailyStatus].Len() == 0 && minutes.Len() > 0 {
		tables[dataset.DailyStatus] = statusFrom(bars)
	}
	return tables, nil
}

// statusFrom gives what a feed would have said before the open, which previews need.
func statusFrom(bars *dataset.Table) *dataset.Table {
	volume := bars.Numbers("volume")
	bars = bars.Filter(func(row int) bool { return volume[row] > 0 })
	status := dataset.NewTable(dataset.DailyStatus)
	for _, name := range []string{"date", "symbol", "pre_close", "st"} {
		column, from := status.Column(name), bars.Column(name)
		column.Ints, column.Numbers = from.Ints, from.Numbers
	}
	status.PadTo(bars.Len())
	return status
}

func (r Replay) sendDay(ctx context.Context, tables map[*dataset.Schema]*dataset.Table) (records int, err error) {
	opened := time.Now()
	// Nights and lunch breaks are skipped.
	await := func(minutesTraded int) error {
		if r.Speed == 0 {
			return ctx.Err()
		}
		return wait.For(ctx, time.Until(opened.Add(time.Duration(float64(minutesTraded)*float64(time.Minute)/r.Speed))))
	}
	for _, schema := range dataset.All {
		t := tables[schema]
		// A desk's holdings are not market data, and go out only when asked for by name.
		wanted := slices.Contains(r.Datasets, schema) || len(r.Datasets) == 0 && schema != dataset.Holdings
		if !wanted || t == nil || t.Len() == 0 {
			continue
		}
		records += t.Len()
		switch schema {
		case dataset.MinuteBars:
			err = r.sendMinutes(ctx, t, await)
		case dataset.DailyBars:
			if err = await(market.SessionMinutes); err == nil {
				err = r.Feed.Send(ctx, t)
			}
		default:
			err = r.Feed.Send(ctx, t)
		}
		if err != nil {
			return 0, err
		}
	}
	return records, nil
}

func (r Replay) sendMinutes(ctx context.Context, t *dataset.Table, await func(minutesTraded int) error) error {
	for end, minute := range t.Slices() {
		traded, _ := market.MinutesTraded(end)
		if err := await(traded); err != nil {
			return err
		}
		if err := r.Feed.Send(ctx, minute); err != nil {
			return err
		}
	}
	return nil
}
