package sets_test

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/features/sets"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

const today = 1380

var (
	simulated = sim.New(sim.Options{Seed: 2, Stocks: 72, Days: 1400})
	tables    = append(simulated.Until(market.MaxDate), documentedFundamentals())
	whole     = panelOf(tables)
	manual    = string(must.Get(os.ReadFile("../../docs/formulas.md")))
)

// documentedFundamentals has quarterly records with every column that the manual lists.
func documentedFundamentals() *dataset.Table {
	t, random := dataset.NewTable(dataset.Fundamentals), rand.New(rand.NewPCG(1, 2))
	section := regexp.MustCompile(`(?s)\n## Columns of fundamentals\n.*?\n## `).FindString(manual)
	for _, match := range regexp.MustCompile("`([a-z_]+)`[,| ]+").FindAllStringSubmatch(section, -1) {
		t.Extend(match[1])
	}
	for days := range slices.Chunk(simulated.Days, 63) {
		for _, symbol := range simulated.Table(dataset.Securities).Ints("symbol") {
			record := []any{days[0], symbol, nil}
			for len(record) < len(t.Columns) {
				record = append(record, 1e9*math.Exp(random.NormFloat64()))
			}
			t.Append(record...)
		}
	}
	return t
}

func panelOf(tables []*dataset.Table) *panel.Panel {
	p := panel.New()
	for _, t := range tables {
		p.Apply(t)
	}
	return p
}

func universeOn(day int) features.Universe {
	return must.Get(features.UniverseOn(whole, simulated.Days[day], config.Default().Universe))
}

func catalogOf(t *testing.T, text string) (*sets.Catalog, error) {
	dir := t.TempDir()
	must.Do(os.WriteFile(filepath.Join(dir, sets.FileName), []byte(text), 0o644))
	return sets.Load(dir, config.DefaultFeatures())
}

// setOf returns a user's set with these settings.
func setOf(t *testing.T, settings string) features.Set {
	return must.Get(must.Get(catalogOf(t, "sets:\n  mine: {"+settings+"}")).Named("mine"))
}

func builtIn(name string) features.Set { return must.Get(new(sets.Catalog).Named(name)) }

func columnOf(set features.Set, values features.Values, name string) (column []float64) {
	columns := set.Describe().Columns
	for row := range slices.Chunk(values.Data, len(columns)) {
		column = append(column, float64(row[slices.Index(columns, name)]))
	}
	return column
}

func todays(set features.Set, name string) []float64 {
	return columnOf(set, must.Get(features.ComputeOne(set, whole, universeOn(today))), name)
}
