package signature

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/signature/algebra"
	"github.com/dailyalpha/dailyalpha/internal/parallel"
)

// columnsAJob neighbouring columns share a cache line or two of each row.
const columnsAJob = 32

// sources gives for each column the first that has the same word, and so the same values.
var sources = sync.OnceValue(func() []int {
	var sources []int
	for _, column := range columns() {
		sources = append(sources, slices.Index(columns(), column))
	}
	return sources
})

// rank replaces each column of a universe's coordinates by its Gaussian ranks.
func rank(data []float32, u features.Universe) error {
	for i, value := range data {
		if !(math.Abs(float64(value)) <= math.MaxFloat32) {
			return fmt.Errorf("the log-signature of %s on %s overflows; check its prices, pre_close and volumes", u.Symbols[i/algebra.Size], u.Date)
		}
	}
	stocks, sources := len(u.Symbols), sources()
	parallel.Do(algebra.Size/columnsAJob, func(job int) {
		first := job * columnsAJob
		block := make([]float32, columnsAJob*stocks)
		for s := range stocks {
			for c, value := range data[s*algebra.Size+first:][:columnsAJob] {
				block[c*stocks+s] = value
			}
		}
		for c := range columnsAJob {
			if sources[first+c] == first+c {
				crosssection.GaussianRank(block[c*stocks : (c+1)*stocks])
			}
		}
		for s := range stocks {
			for c := range columnsAJob {
				data[s*algebra.Size+first+c] = block[c*stocks+s]
			}
		}
	})
	for row := range slices.Chunk(data, algebra.Size) {
		for c, source := range sources {
			row[c] = row[source]
		}
	}
	return nil
}
