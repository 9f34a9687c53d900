package engine

import (
	"cmp"
	"slices"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// watermarkRecords is how many records in a row must agree that a partition has moved on, so that a wild date cannot.
const watermarkRecords = 3

// Batch is what one round of reading learnt of one partition.
type Batch struct {
	Partition string
	Table     *dataset.Table // its new, checked records in order of offset; may be nil
	CaughtUp  bool
}

// partition is how far one partition has been read.
type partition struct {
	recent   [watermarkRecords]market.Date // the dates of its last records
	caughtUp bool
}

// watermark is the day that the partition has reached. Reference data has no order, so it never reaches any.
func (p *partition) watermark() market.Date { return slices.Min(p.recent[:]) }

type partitions map[string]*partition

// after returns the partitions of a round. One that is not in it is gone, and must not be waited for.
func (all partitions) after(round []Batch) partitions {
	next := make(partitions, len(round))
	for _, batch := range round {
		next[batch.Partition] = cmp.Or(all[batch.Partition], &partition{})
		next[batch.Partition].note(batch)
	}
	return next
}

func (p *partition) note(batch Batch) {
	p.caughtUp = batch.CaughtUp
	if t := batch.Table; t != nil && t.Schema.IsFlow() {
		for row := max(0, t.Len()-watermarkRecords); row < t.Len(); row++ {
			copy(p.recent[:], p.recent[1:])
			p.recent[watermarkRecords-1] = t.Date(row)
		}
	}
}

// haveReached reports whether no partition can still hold records from before a day.
func (all partitions) haveReached(day market.Date) bool {
	for _, p := range all {
		if !p.caughtUp && p.watermark() < day {
			return false
		}
	}
	return true
}

func (all partitions) caughtUp() bool { return all.haveReached(market.MaxDate) }
