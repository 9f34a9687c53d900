package vix

import (
	"fmt"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// Complete returns sorted index_states with VIX and SKEW added for each day of sorted option_quotes, where a vendor
// has given none. The states must reach a month before the quotes, for the rate.
// skipped says why, for each day whose chain gives no indices.
func Complete(states, quotes *dataset.Table, settings config.MarketState) (completed *dataset.Table, skipped []error) {
	p := panel.New()
	p.Apply(states)
	rates, computed := p.Series(settings.Options.Rate), dataset.NewTable(dataset.IndexStates)
	vendors := [2]panel.Series{p.Series(settings.VIX.Name), p.Series(settings.Skew.Name)}
	for _, chain := range quotes.Slices() {
		day := chain.Date(0)
		indices, err := FromQuotes(chain, rates, settings.Options)
		if err != nil {
			skipped = append(skipped, fmt.Errorf("no VIX or SKEW for %s: %w", day, err))
			continue
		}
		for i, name := range [2]string{settings.VIX.Name, settings.Skew.Name} {
			if name != "" && !vendors[i].Dates.Has(day) {
				computed.Append(day, name, [2]float64{indices.VIX, indices.Skew}[i])
			}
		}
	}
	return dataset.Merge(dataset.IndexStates, computed, states), skipped
}
