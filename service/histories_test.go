package service

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/dailyalpha/dailyalpha/ingest"
	"github.com/dailyalpha/dailyalpha/ingest/broker"
	"github.com/dailyalpha/dailyalpha/internal/memfeed"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
)

const (
	histories = 200
	liveDays  = 3
)

// history is one way in which the same market can reach an engine.
type history struct {
	*desk
	random  *rand.Rand
	crashes int
}

func TestEveryHistoryOfOneMarketEndsInTheFinalsOfBatch(t *testing.T) {
	live := days[historyDays : historyDays+liveDays]
	// A stock changes industry each live day, which moves scores, so that reference data can be late.
	moves := dataset.NewTable(dataset.Industries)
	for i, day := range live {
		moves.Append(day, simulated.Table(dataset.Securities).Ints("symbol")[i], "moved")
		moves.Append(day, simulated.Table(dataset.Securities).Ints("symbol")[i+5], "moved")
	}
	want := must.Get(score(newSetup(t, append(simulated.Until(live[liveDays-1]), moves)...), live[0], 0))
	start := newSetup(t, simulated.Until(days[historyDays-1])...)
	for seed := range uint64(histories) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			h := newHistory(t, copyOf(t, start), seed)
			for _, day := range live {
				h.playDay(day, append(simulated.On(day, 120), moves.Between(day, day)))
			}
			h.finish()
			for where, finals := range map[string][]*run.Run{"stored": h.published(run.Final), "sent": h.out.finals()} {
				last := map[market.Date]string{}
				for _, r := range finals {
					last[r.Date] = r.ID
				}
				for _, day := range live {
					if last[day] != want[day].ID || len(last) != liveDays {
						t.Errorf("the last final %s for %s is %q, and batch gives %s", where, day, last[day], want[day].ID)
					}
				}
				if !slices.IsSortedFunc(h.published(run.Final), func(a, b *run.Run) int { return int(a.Date - b.Date) }) {
					t.Error("days closed out of order")
				}
			}
			closes := slices.DeleteFunc(h.published(run.Preview), func(r *run.Run) bool { return !r.AsOf.Equal(r.Date.Close()) })
			if got := len(slices.CompactFunc(closes, func(a, b *run.Run) bool { return a.Date == b.Date })); got != liveDays {
				t.Errorf("%d days have a 15:00 preview", got)
			}
		})
	}
}

func newHistory(t *testing.T, setup Setup, seed uint64) *history {
	h := &history{random: rand.New(rand.NewPCG(seed, 0)), crashes: int(seed % 4)}
	// The engine's goroutine draws from its own source. Some partitions lag badly, and all stall now and then.
	lag := rand.New(rand.NewPCG(seed, 1))
	h.desk = newDesk(t, setup, &memfeed.Log{Limit: func(p broker.Partition) int {
		if (seed+uint64(len(p.Topic)+p.ID))%3 == 0 {
			return lag.IntN(6)
		}
		return lag.IntN(100)
	}})
	// Sends are lost, or arrive without the engine learning of it.
	losses := rand.New(rand.NewPCG(seed, 2))
	h.out.failWith(func(p run.Publication) error {
		if losses.IntN(12) != 0 {
			return nil
		}
		if losses.IntN(2) == 0 {
			h.out.sent = append(h.out.sent, p)
		}
		return errors.New("lost")
	})
	return h
}

// playDay sends a day's records in any order but that of one key, with repeats and with corrections that are undone.
func (h *history) playDay(day market.Date, tables []*dataset.Table) {
	var records []*dataset.Table
	for _, t := range tables {
		for row := range t.Len() {
			if t.Schema == dataset.OptionQuotes && row > 3 {
				break
			}
			for range 1 + h.random.IntN(8)/7 {
				records = append(records, t.Slice(row, row+1))
			}
		}
	}
	if h.random.IntN(2) == 0 {
		h.random.Shuffle(len(records), func(i, j int) { records[i], records[j] = records[j], records[i] })
	} else { // as a feed sends them, but for some that come late
		for range h.random.IntN(6) {
			i := h.random.IntN(len(records))
			records = append(slices.Delete(slices.Clone(records), i, i+1), records[i])
		}
	}
	bars := simulated.Table(dataset.DailyBars).Between(day, day)
	wild := bars.Take([]int32{0})
	wild.Ints("date")[0] += 7 * int64(1+h.random.IntN(60))
	records = slices.Insert(records, h.random.IntN(len(records)), wild)
	for len(records) > 0 {
		n := min(len(records), 1+h.random.IntN(40))
		h.produce(records[:n], false)
		records = records[n:]
		h.runAWhile()
	}
	if row := h.random.IntN(bars.Len()); h.random.IntN(2) == 0 {
		wrong, right := edited(bars, row), bars.Take([]int32{int32(row)})
		versions, revised := []*dataset.Table{wrong, right}, h.random.IntN(2) == 0
		if revised { // then neither their order nor their partition matters
			wrong.Ints(dataset.Revision)[0], right.Ints(dataset.Revision)[0] = 1, 2
			h.random.Shuffle(2, func(i, j int) { versions[i], versions[j] = versions[j], versions[i] })
		}
		for _, version := range versions {
			h.produce([]*dataset.Table{version}, revised)
			h.runAWhile()
		}
	}
}

func (h *history) produce(records []*dataset.Table, anyPartition bool) {
	ctx := context.Background()
	for _, schema := range dataset.All {
		parts := slices.DeleteFunc(slices.Clone(records), func(t *dataset.Table) bool { return t.Schema != schema })
		if len(parts) == 0 {
			continue
		}
		t := dataset.Concat(schema, parts...)
		topic := h.feed.TopicPrefix + t.Schema.Name
		partitions := must.Get(h.log.EnsureTopic(ctx, topic, 1+h.random.IntN(5)))
		for id := range partitions {
			part := t.Filter(func(row int) bool {
				if symbols := t.Column("symbol"); symbols != nil && !anyPartition {
					return market.Symbol(symbols.Ints[row]).Code()%partitions == id
				}
				return id == partitions-1
			})
			if part.Len() > 0 && h.random.IntN(2) == 0 {
				must.Do(h.log.Produce(ctx, topic, []broker.Record{{Value: must.Get(ingest.EncodeArrow(part)), ContentType: broker.Arrow, Partition: &id}}))
				continue
			}
			for row := range part.Len() {
				must.Do(h.log.Produce(ctx, topic, []broker.Record{{Value: ingest.EncodeJSON(part.Slice(row, row+1))[0], Partition: &id}}))
			}
		}
	}
}

func (h *history) runAWhile() {
	if h.crashes > 0 && h.crashIn.Load() <= 0 && h.random.IntN(6) == 0 {
		h.crashes--
		h.crashIn.Store(1 + h.random.Int64N(40))
	}
	for range h.random.IntN(7) {
		h.clock.Add(int64([]time.Duration{0, 0, time.Second, 6 * time.Second}[h.random.IntN(4)]))
		h.step()
	}
}

func (h *history) finish() {
	h.crashIn.Store(0)
	h.out.failWith(nil)
	h.log.Limit = nil
	h.send()
	h.wait(time.Minute)
	h.stop()
}
