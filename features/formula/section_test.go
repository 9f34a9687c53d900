package formula_test

import (
	"fmt"
	"testing"

	"github.com/dailyalpha/dailyalpha/features/formula"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

func TestKeptCrossSectionsFollowACorrectionOfTheirInputs(t *testing.T) {
	texts := []string{"Mean(CSRank($return), 10)", "Mean(CSMean($turnover), 10)", "Mean(CSMean(Ref($close, 20)), 10)", "Mean(CSMean($$a), 10)"}
	p, used := panelOf(securities, blank(market.MaxDate, "float_shares")), programOf(texts...)
	valuesOf := func(g *formula.Program, p *panel.Panel) string {
		return fmt.Sprint(must.Get(evaluate(g, p, universesOn(p, lastDay)))[0].Columns)
	}
	otherCloses := func(ago int) *dataset.Table {
		day := simulated.Days.UpTo(lastDay, ago)[0]
		bars := blank(market.MaxDate, "float_shares").Between(day, day)
		bars.Numbers("close")[0] *= 1.05
		return bars
	}
	counts := dataset.NewTable(dataset.ShareCounts)
	counts.Append(simulated.Days[0], p.Bars(lastDay).Symbols[0], 1e8, 2e8)
	for i, correction := range []*dataset.Table{otherCloses(5), otherCloses(25), counts, awkwardSeries()} {
		before := valuesOf(used, p)
		used.Prepare(p, lastDay)
		p.Apply(correction)
		if got := valuesOf(used, p); got == before || got != valuesOf(programOf(texts...), p) {
			t.Errorf("after correction %d, a program that has run before gives other values than a new one, or the old ones", i)
		}
	}
}
