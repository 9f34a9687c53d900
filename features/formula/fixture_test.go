package formula_test

import (
	"math"
	"math/rand/v2"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/formula"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

var (
	nan       = math.NaN()
	simulated = sim.New(sim.Options{Seed: 11, Stocks: 36, Days: 110})
	allBars   = simulated.Table(dataset.DailyBars)
	everyone  = config.Universe{ST: true, Beijing: true}
	whole     = panelOf(append(simulated.Until(market.MaxDate), awkwardSeries())...)
)

// awkwardSeries is the fundamentals a, b, c and d: seeded noise in stretches with ties, gaps and no change at all.
func awkwardSeries() *dataset.Table {
	t, random := dataset.NewTable(dataset.Fundamentals), rand.New(rand.NewPCG(3, 4))
	for _, name := range []string{"a", "b", "c", "d"} {
		t.Extend(name)
	}
	for _, code := range simulated.Table(dataset.Securities).Ints("symbol") {
		var kinds [4]int
		for d, day := range simulated.Days {
			record := []any{day, code, nil}
			for i := range kinds {
				if (d+3*i)%14 == 0 {
					kinds[i] = random.IntN(8)
				}
				value := 3 * random.NormFloat64()
				switch kind := kinds[i]; {
				case kind == 0:
					value = 0.1
				case kind == 1:
					value = math.Round(value / 2)
				case kind == 2 && i == 0, kind == 3 && random.IntN(3) == 0:
					value = nan
				}
				record = append(record, value)
			}
			t.Append(record...)
		}
	}
	return t
}

func panelOf(tables ...*dataset.Table) *panel.Panel {
	p := panel.New()
	for _, t := range tables {
		p.Apply(t)
	}
	return p
}

func programOf(texts ...string) *formula.Program {
	var compiler formula.Compiler
	var outputs []formula.Output
	for _, text := range texts {
		outputs = append(outputs, formula.Output{Name: text, Formula: must.Get(compiler.Compile(text, nil))})
	}
	return compiler.Program(outputs)
}

func universesOn(p *panel.Panel, days ...market.Date) (universes []features.Universe) {
	for _, day := range days {
		universes = append(universes, must.Get(features.UniverseOn(p, day, everyone)))
	}
	return universes
}

func evaluate(g *formula.Program, p *panel.Panel, universes []features.Universe) ([]formula.Day, error) {
	days := make([]formula.Day, len(universes))
	return days, g.Evaluate(p, universes, 1, func(i int, day formula.Day) error {
		days[i] = day
		return nil
	})
}

// agree takes any two values that are not finite for the same, as the engine reports them all as NaN.
func agree(got, want, tolerance float64) bool {
	if math.IsNaN(want) || math.IsInf(want, 0) {
		return math.IsNaN(got)
	}
	return math.Abs(got-want) <= tolerance*max(1, math.Abs(want))
}
