package risk

import (
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

var simulated = sim.New(sim.Options{Seed: 5, Stocks: 80, Days: 330})

func until(day market.Date) *panel.Panel {
	p := panel.New()
	for _, t := range simulated.Until(day) {
		p.Apply(t)
	}
	return p
}

func modelOn(e *Estimator, p *panel.Panel, day market.Date) *Model {
	return must.Get(e.On(p, day, p.Bars(day).Symbols))
}

func TestTheRegressionIsWeightedLeastSquares(t *testing.T) {
	const stocks, industries = 60, 4
	random := rand.New(rand.NewPCG(1, 2))
	s := &section{industries: make([]string, industries)}
	s.Columns = make([][]float64, 2)
	design, weighted, returns := mat.NewDense(stocks, industries+2, nil), mat.NewVecDense(stocks, nil), make([]float64, stocks)
	for i := range stocks {
		s.industry, s.weights = append(s.industry, i%industries), append(s.weights, 1+9*random.Float64())
		root := math.Sqrt(s.weights[i])
		if returns[i] = 0.02 * random.NormFloat64(); i == 7 {
			returns[i], root = math.NaN(), 0
		} else {
			weighted.SetVec(i, root*returns[i])
		}
		design.Set(i, i%industries, root)
		for k := range s.Columns {
			s.Columns[k] = append(s.Columns[k], random.NormFloat64())
			design.Set(i, industries+k, root*s.Columns[k][i])
		}
	}
	var want mat.VecDense
	must.Do(want.SolveVec(design, weighted))
	residual := (weighted.AtVec(0) - mat.Dot(design.RowView(0), &want)) / design.At(0, 0)
	r := regress(s, returns)
	if got := slices.Concat(r.industries, r.styles); !floats.EqualApprox(got, want.RawVector().Data, 1e-7) {
		t.Errorf("got %v, want %v", got, want.RawVector().Data)
	}
	if math.Abs(r.residuals[0]-residual) > 1e-7 || !math.IsNaN(r.residuals[7]) {
		t.Errorf("the residuals are %v and %v, want %v and NaN", r.residuals[0], r.residuals[7], residual)
	}
}

func TestAModelDependsNeitherOnLaterDataNorOnEarlierModels(t *testing.T) {
	days := simulated.Days
	whole, walker := until(days[329]), new(Estimator)
	for _, d := range []int{200, 329, 290, 303} {
		modelOn(walker, whole, days[d])
		walker.Prepare(whole, days[d], market.MaxDate)
	}
	if !reflect.DeepEqual(modelOn(walker, whole, days[305]), modelOn(new(Estimator), until(days[305]), days[305])) {
		t.Error("the models differ")
	}
}

func TestCorrectedDataReachesTheNextModel(t *testing.T) {
	day := simulated.Days[110]
	p, e := until(day), new(Estimator)
	for _, corrected := range []market.Date{day - 1, simulated.Days[50]} { // after the last month's end, and before it
		before := modelOn(e, p, day)
		bar := dataset.Merge(dataset.DailyBars, simulated.Table(dataset.DailyBars).Between(corrected, day).Filter(func(row int) bool { return row == 0 }))
		bar.Numbers("close")[0] *= 1.05
		p.Apply(bar)
		if after := modelOn(e, p, day); reflect.DeepEqual(after, before) || !reflect.DeepEqual(after, modelOn(new(Estimator), p, day)) {
			t.Errorf("the correction of %s was missed", corrected)
		}
	}
	before, moved := modelOn(e, p, day), dataset.NewTable(dataset.Industries)
	for _, symbol := range before.Symbols[:10] {
		moved.Append(simulated.Days[30], symbol, before.Industries[0])
	}
	p.Apply(moved)
	if after := modelOn(e, p, day); reflect.DeepEqual(after.Covariance, before.Covariance) || !reflect.DeepEqual(after, modelOn(new(Estimator), p, day)) {
		t.Error("the correction of an industry was missed")
	}
}

func TestPredictedRiskMatchesTheSimulatedMarkets(t *testing.T) {
	p, e, random := until(simulated.Days[329]), new(Estimator), rand.New(rand.NewPCG(3, 4))
	var long, hedged Bias
	for d := 150; d < 329; d++ {
		m, next := modelOn(e, p, simulated.Days[d]), p.Bars(simulated.Days[d+1])
		returns, tilts := make([]float64, len(m.Symbols)), make([]float64, len(m.Symbols))
		for i, symbol := range m.Symbols {
			if row, traded := slices.BinarySearch(next.Symbols, symbol); traded {
				returns[i] = next.Close[row]/next.PreClose[row] - 1
			}
			tilts[i] = random.NormFloat64()
		}
		long.Add(floats.Sum(returns), m.Deviation(slices.Repeat([]float64{1}, len(returns))))
		hedged.Add(floats.Dot(tilts, returns), m.Deviation(tilts))
	}
	if within := math.Sqrt(2 / float64(long.Days)); math.Abs(long.Statistic()-1) > within || math.Abs(hedged.Statistic()-1) > within {
		t.Errorf("the bias statistics are %.3f and %.3f, want 1 ± %.3f", long.Statistic(), hedged.Statistic(), within)
	}
}

func TestRiskSurvivesANewIndustrySchemeAndUnknownStocks(t *testing.T) {
	day := simulated.Days[130]
	p := until(day)
	before, renamed := modelOn(new(Estimator), p, day), dataset.NewTable(dataset.Industries)
	for _, symbol := range before.Symbols {
		renamed.Append(day, symbol, "new "+p.Industry(symbol, day))
	}
	p.Apply(renamed)
	after := must.Get(new(Estimator).On(p, day, append(slices.Clone(before.Symbols), market.NewSymbol(688999, market.SH))))
	spread := func(m *Model) float64 { return m.Covariance.At(0, 0) + m.Covariance.At(1, 1) - 2*m.Covariance.At(0, 1) }
	if ratio := spread(after) / spread(before); ratio < 0.5 || ratio > 2 || after.Industries[0] != "new industry1" {
		t.Errorf("the variance between %v changed %v times", after.Industries[:2], ratio)
	}
	last := len(before.Symbols)
	if own := after.Specific[last]; after.Industries[after.Industry[last]] != Unclassified || own < floats.Min(before.Specific) || own > floats.Max(before.Specific) {
		t.Errorf("the unknown stock is in %s, with a variance of %v", after.Industries[after.Industry[last]], own)
	}
	for _, want := range []string{"book_to_price", Unclassified, "average styles", "less than a year"} {
		if !strings.Contains(strings.Join(after.Caveats, "\n"), want) {
			t.Errorf("%q is not among %q", want, after.Caveats)
		}
	}
}

func TestSuppliedExposuresHoldFromTheirOwnDay(t *testing.T) {
	day := simulated.Days[70]
	p, supplied := until(day), dataset.NewTable(dataset.Exposures)
	leverage := &dataset.Column{Name: "leverage", Optional: true, Nullable: true}
	for i, symbol := range p.Bars(day).Symbols {
		supplied.Append(day, symbol)
		leverage.Numbers = append(leverage.Numbers, float64(i))
	}
	supplied.Columns = append(supplied.Columns, leverage)
	p.Apply(supplied)
	m := modelOn(new(Estimator), p, day)
	k := slices.Index(m.Styles, "leverage")
	if f := len(m.Industries) + k; k < 0 || !slices.IsSorted(m.Exposures[k]) || !(m.Covariance.At(f, f) > 0) {
		t.Errorf("the styles are %v", m.Styles)
	}
}

func TestTooShortAHistoryIsRefused(t *testing.T) {
	day := simulated.Days[30]
	if _, err := new(Estimator).On(until(day), day, nil); !errors.Is(err, panel.ErrHistory) {
		t.Errorf("got %v", err)
	}
}
