package service

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/dailyalpha/dailyalpha/engine"
	"github.com/dailyalpha/dailyalpha/ingest"
	"github.com/dailyalpha/dailyalpha/ingest/broker"
	"github.com/dailyalpha/dailyalpha/internal/parallel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/store"
)

// Source reads the input topics in rounds, as broker.Consumer does.
type Source interface {
	Poll(context.Context, broker.PollOptions) ([]broker.Fetched, error)
}

// intake reads and decodes the feed, and holds what has been read until it is committed with its offsets.
type intake struct {
	source     Source
	schemas    map[string]*dataset.Schema // by topic
	partitions map[string]broker.Partition
	rejects    *rejects
	watch      *Watch

	backlog
	feed     store.Feed
	lastRead time.Time
	moved    bool // whether the offsets are ahead of the committed ones
}

func newIntake(l *Live, stored store.Feed) *intake {
	in := &intake{
		schemas: map[string]*dataset.Schema{}, partitions: map[string]broker.Partition{},
		feed: store.Feed{Offsets: map[string]map[int]int64{}, Refused: map[dataset.Reason]int{}},
		rejects: &rejects{
			producer: l.Rejects, topic: l.Settings.Kafka.RejectsTopic,
			trouble: notice{log: l.Log, what: "sending rejects", watch: l.Watch, stage: Stage{Name: Rejecting}},
		},
		watch: l.Watch, backlog: backlog{workspace: l.Workspace},
	}
	for _, schema := range dataset.All {
		in.schemas[l.Settings.Kafka.TopicPrefix+schema.Name] = schema
	}
	maps.Copy(in.feed.Refused, stored.Refused)
	for topic, offsets := range stored.Offsets {
		in.feed.Offsets[topic] = maps.Clone(offsets)
	}
	in.connect(l.Connect)
	return in
}

func (in *intake) connect(open func(topics []string, offsets map[broker.Partition]int64) Source) {
	offsets := map[broker.Partition]int64{}
	for topic, partitions := range in.feed.Offsets {
		for id, offset := range partitions {
			offsets[broker.Partition{Topic: topic, ID: id}] = offset
		}
	}
	in.source = open(slices.Sorted(maps.Keys(in.schemas)), offsets)
}

func (in *intake) moveTo(p broker.Partition, offset int64) {
	if stored, known := in.feed.Offsets[p.Topic][p.ID]; offset == broker.NoOffset || known && stored == offset {
		return
	}
	if in.feed.Offsets[p.Topic] == nil {
		in.feed.Offsets[p.Topic] = map[int]int64{}
	}
	in.feed.Offsets[p.Topic][p.ID], in.moved = offset, true
}

// read polls once. With an error and no batches nothing was read; with both, some partitions failed.
func (in *intake) read(ctx context.Context, wait time.Duration, thorough bool, paused []string, now func() time.Time) ([]engine.Batch, error) {
	options := broker.PollOptions{Wait: wait, Refresh: thorough, Paused: map[broker.Partition]bool{}}
	for _, name := range paused {
		options.Paused[in.partitions[name]] = true
	}
	round, err := in.source.Poll(ctx, options)
	if err != nil {
		return nil, err
	}
	batches, refused := make([]engine.Batch, len(round)), make([][]ingest.Reject, len(round))
	readAt, began := now(), time.Now()
	today := market.DateOf(readAt)
	parallel.Do(len(round), func(i int) {
		batches[i] = engine.Batch{Partition: round[i].String(), CaughtUp: round[i].CaughtUp}
		if len(round[i].Messages) > 0 {
			batches[i].Table, refused[i] = ingest.DecodeMessages(in.schemas[round[i].Topic], round[i].Messages, today)
		}
	})
	for i, fetched := range round {
		in.partitions[batches[i].Partition] = fetched.Partition
		in.moveTo(fetched.Partition, fetched.Next)
		if hasRecords(batches[i]) {
			in.hold(batches[i].Table)
			in.lastRead = readAt
		}
		for _, reject := range refused[i] {
			in.feed.Refused[reject.Reason]++
		}
		if len(refused[i]) > 0 {
			in.rejects.add(fetched.Partition, refused[i])
		}
		err = errors.Join(err, fetched.Err)
	}
	in.writeAhead()
	in.show(batches, began)
	return batches, err
}

func hasRecords(b engine.Batch) bool { return b.Table != nil && b.Table.Len() > 0 }

func (in *intake) show(round []engine.Batch, began time.Time) {
	if slices.ContainsFunc(round, hasRecords) {
		in.watch.ended(Stage{Name: Reading}, began)
	}
	in.watch.update(func(s *State) {
		if !slices.ContainsFunc(round, func(b engine.Batch) bool { return !b.CaughtUp }) {
			s.CaughtUp = began
		}
		for _, batch := range round {
			if hasRecords(batch) {
				s.Records[batch.Table.Schema.Name] += batch.Table.Len()
				s.LastRecord = began
			}
		}
	})
}

func (in *intake) committed() {
	in.backlog.committed()
	in.moved = false
}
