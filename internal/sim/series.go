package sim

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// AddSeries gives index_states a random walk from a level, unless it has that series. Nothing else depends on it.
func (m *Market) AddSeries(name string, level float64) {
	states := m.tables[dataset.IndexStates]
	if slices.Contains(states.Texts("series"), name) {
		return
	}
	random, walk := rand.New(rand.NewPCG(m.seed, xxh3.HashString(name))), dataset.NewTable(dataset.IndexStates)
	for _, day := range m.Days {
		level *= math.Exp(0.012 * random.NormFloat64())
		walk.Append(day, name, level)
	}
	m.tables[dataset.IndexStates] = dataset.Merge(dataset.IndexStates, states, walk)
}

// AddMarketState gives index_states every series that the market's state is made of.
func (m *Market) AddMarketState(state config.MarketState) {
	for _, index := range state.Indices() {
		m.AddSeries(index.Name, 5000)
	}
	for name, level := range map[string]float64{
		state.PE.Name: 15, state.Turnover.Name: 0.012, config.MarginSeries: 0.09, state.Basis.Name: -0.02, state.Options.Rate: 0.02,
	} {
		m.AddSeries(name, level)
	}
}
