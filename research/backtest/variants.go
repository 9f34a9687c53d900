package backtest

import (
	"fmt"
	"slices"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features/benchmark"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/portfolio"
	"github.com/dailyalpha/dailyalpha/portfolio/strategies"
	"github.com/dailyalpha/dailyalpha/service"
)

// maxVariants bounds the ledgers that are kept in memory.
const maxVariants = 100

// Variant is a strategy on one index, with one turnover limit.
type Variant struct {
	Name     string
	Settings config.Strategy // its Index is a code
	Strategy portfolio.Strategy
}

// Grid asks for every strategy with every index and every turnover limit. An empty list leaves each strategy its own.
type Grid struct {
	Strategies, Indices []string
	Turnovers           []float64 // the ranked rule has none, and runs once for all
}

// Variants returns the combinations, which share one risk model.
func (g Grid) Variants(settings config.Portfolio) ([]Variant, error) {
	if count := len(g.Strategies) * max(1, len(g.Indices)) * max(1, len(g.Turnovers)); count > maxVariants {
		return nil, fmt.Errorf("those strategies, indices and turnover limits make %d runs, and the limit is %d; ask for fewer", count, maxVariants)
	}
	var variants []Variant
	maker := strategies.NewMaker(settings.Costs)
	swept := len(g.Turnovers) == 0
	for _, name := range g.Strategies {
		strategy, err := settings.Strategy(name)
		if err != nil {
			return nil, err
		}
		swept = swept || strategy.Rule != config.RankedRule
		for _, v := range g.variantsOf(name, strategy) {
			if slices.ContainsFunc(variants, func(other Variant) bool { return other.Name == v.Name }) {
				return nil, fmt.Errorf("%s is asked for twice", v.Name)
			}
			if err := v.Settings.Validate(name); err != nil {
				return nil, fmt.Errorf("%w; a turnover limit is purchases plus sales as a fraction of the equity, such as 0.4", err)
			}
			v.Strategy = maker.Make(v.Settings)
			variants = append(variants, v)
		}
	}
	if !swept {
		return nil, fmt.Errorf("%s has no turnover limit to sweep; its hold_days sets its pace", g.Strategies[0])
	}
	return variants, nil
}

func (g Grid) variantsOf(name string, strategy config.Strategy) (variants []Variant) {
	indices := g.Indices
	if len(indices) == 0 {
		indices = []string{""}
	}
	for _, text := range indices {
		settings, index := strategies.On(strategy, text)
		v := Variant{Name: name + " " + index.Name, Settings: settings}
		if len(g.Turnovers) == 0 || strategy.Rule == config.RankedRule {
			variants = append(variants, v)
			continue
		}
		for _, limit := range g.Turnovers {
			limited := v
			limited.Name, limited.Settings.Turnover = fmt.Sprintf("%s %.4g%%", v.Name, 100*limit), limit
			variants = append(variants, limited)
		}
	}
	return variants
}

// CheckIndices refuses an index that has no name of ours and no data, which is most likely mistyped.
func (g Grid) CheckIndices(history *service.History) error {
	for _, text := range g.Indices {
		index := benchmark.Named(text)
		if slices.Contains(benchmark.All, index) {
			continue
		}
		_, last, err := history.Span()
		if err != nil {
			return err
		}
		if err := history.Cover(last, last, service.Reach{Back: 1, Inputs: yardstickInputs}); err != nil {
			return err
		}
		if len(history.Panel.Series(index.Code).Dates) == 0 && history.Panel.IndexSnapshot(index.Code, market.MaxDate).Len() == 0 {
			return fmt.Errorf("neither index_states nor index_weights has the index %.40q; import it, or choose one of %v", text, benchmark.All)
		}
	}
	return nil
}
