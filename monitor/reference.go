package monitor

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/store"
)

// marketDays is how many calendar days of the market's series are shown.
const marketDays = 180

// names has each stock's latest name.
type names map[market.Symbol]string

func (m *Monitor) namesIn(snapshot *store.Snapshot) (names, error) {
	return m.names.get("", filesOf(snapshot, dataset.Names), func() (names, error) {
		all := names{}
		for _, piece := range snapshot.Pieces(dataset.Names) {
			t, err := snapshot.Read(piece)
			if err != nil {
				return nil, err
			}
			symbols := t.Ints("symbol")
			for row, name := range t.Texts("name") { // in order of date
				all[market.Symbol(symbols[row])] = name
			}
		}
		return all, nil
	})
}

// filesOf changes whenever the datasets do, since a file's name holds its hash.
func filesOf(snapshot *store.Snapshot, schemas ...*dataset.Schema) string {
	var paths []string
	for _, schema := range schemas {
		for _, file := range snapshot.Datasets[schema.Name] {
			paths = append(paths, file.Path)
		}
	}
	return fmt.Sprint(paths)
}

// Series is one of the series that describe the market.
type Series struct {
	Key  string `json:"key"`  // of its setting
	Name string `json:"name"` // in index_states; empty if it is left out
	Points
}

// marketSeries returns the months before the newest daily bars, with VIX and SKEW computed where no vendor gives them.
func (m *Monitor) marketSeries() ([]Series, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	snapshot, err := m.stored()
	if err != nil {
		return nil, err
	}
	from := market.Date(0)
	if bars := snapshot.Pieces(dataset.DailyBars); len(bars) > 0 {
		from = bars[len(bars)-1].Last - marketDays
	}
	return m.series.get("", fmt.Sprint(from, filesOf(snapshot, dataset.IndexStates, dataset.OptionQuotes)), func() ([]Series, error) {
		p := panel.New()
		export := service.Export{Workspace: m.workspace, Settings: m.settings, From: from, To: market.MaxDate, Emit: func(t *dataset.Table) error {
			p.Apply(t)
			return nil
		}}
		if err := export.Dataset(context.Background(), dataset.IndexStates); err != nil {
			return nil, err
		}
		var all []Series
		state := m.settings.Features.MarketState
		state.Margin.Name = cmp.Or(state.Margin.Name, config.MarginSeries)
		for _, role := range slices.Concat(state.Indices(), state.Indicators()) {
			series := p.Series(role.Name)
			all = append(all, Series{role.Key, role.Name, Points{append(market.Calendar{}, series.Dates...), append([]float64{}, series.Values...)}})
		}
		return all, nil
	})
}
