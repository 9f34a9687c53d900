package formula

import (
	"slices"
	"sync/atomic"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/zeebo/xxh3"

	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/formula/rolling"
	"github.com/dailyalpha/dailyalpha/internal/parallel"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// sectionDays is how many days of a cross-section are evaluated together. In so few, most stocks need only one lane.
const sectionDays = 64

// section is a cross-sectional node and the pass that evaluates its arguments.
type section struct {
	node *node
	pass *pass
	// last has the results of the last call by a hash of all that they came from, as the next will want most again.
	last atomic.Pointer[map[uint64][]float64]
}

// evaluate returns the section's results by day, for the given days. Each day's arguments are as they were seen on
// that day, so its result is the same for all later days. The results are only to be read.
func (c *section) evaluate(s *span, stretches []rolling.Stretch) [][]float64 {
	results := make([][]float64, len(s.days))
	var days []int
	for _, stretch := range stretches {
		for d := stretch.From; d < stretch.End; d++ {
			days = append(days, d)
		}
	}
	if !c.readsOnlyItsDay() {
		c.compute(results, s, days)
		return results
	}
	sources := make([]uint64, len(days))
	parallel.Do(len(days), func(i int) { sources[i] = c.source(s, days[i]) })
	if last := c.last.Load(); last != nil {
		for i, d := range days {
			results[d] = (*last)[sources[i]]
		}
	}
	c.compute(results, s, slices.DeleteFunc(slices.Clone(days), func(d int) bool { return results[d] != nil }))
	kept := make(map[uint64][]float64, len(days))
	for i, d := range days {
		kept[sources[i]] = results[d]
	}
	c.last.Store(&kept)
	return results
}

// readsOnlyItsDay reports whether a day's result follows from its bars and share counts alone.
func (c *section) readsOnlyItsDay() bool {
	return c.pass.far == 0 && !c.node.across.byIndustry && !slices.ContainsFunc(c.pass.steps, func(s step) bool {
		return s.fundamental != "" || s.across != nil || s.field == daysListedField
	})
}

// source hashes a day's bars, and the share counts that the section reads.
func (c *section) source(s *span, d int) uint64 {
	source := s.panel.Digest(dataset.DailyBars, s.days[d:d+1])
	for _, step := range c.pass.steps {
		if step.dataset() == dataset.ShareCounts {
			source = xxh3.HashSeed(arrow.Float64Traits.CastToBytes(s.columns[step.field][d]), source)
		}
	}
	return source
}

func (c *section) compute(results [][]float64, s *span, days []int) {
	op := c.node.across
	for batch := range slices.Chunk(days, sectionDays) {
		requests := make([]request, len(batch))
		for i, d := range batch {
			requests[i] = request{day: d, symbols: s.bars[d].Symbols, Day: &Day{hasValue: make([]atomic.Bool, c.pass.outputs)}}
			for range c.node.args {
				requests[i].Columns = append(requests[i].Columns, make([]float64, len(s.bars[d].Symbols)))
			}
		}
		c.pass.answer(s, requests)
		parallel.Do(len(batch), func(i int) {
			day, args := batch[i], requests[i].Columns
			switch results[day] = args[0]; {
			case op.summarise != nil:
				results[day] = []float64{op.summarise(args)}
			case op.byIndustry:
				groups, _ := features.Industries(s.panel, s.days[day], requests[i].symbols)
				crosssection.ByGroup(args[0], groups, op.transform)
			default:
				op.transform(args[0])
			}
		})
	}
}
