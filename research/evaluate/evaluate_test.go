package evaluate

import (
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/benchmark"
	"github.com/dailyalpha/dailyalpha/features/label"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/research/report"
	"github.com/dailyalpha/dailyalpha/research/scores"
)

func TestEachDayAgreesWithPlainArithmetic(t *testing.T) {
	d := newDesk(t)
	set := d.noise()
	for _, l := range []label.Label{label.Return10, label.Return20} {
		d.options.Label = l.Name
		r := d.run(t, set)
		if r.Days != len(d.days)-l.Lag() || len(r.Years) != 2 || r.Years[0].Days+r.Years[1].Days != r.Days {
			t.Fatalf("%s has %d days in %d years", l.Name, r.Days, len(r.Years))
		}
		var ics, inIndex, decayed []float64
		for i, day := range set.Days[:r.Days] {
			u, own, labels := d.plain(day, l)
			_, _, earned := d.plain(day, l.Raw())
			_, _, soon := d.plain(day, label.Label{Horizon: 3})
			ics, decayed = append(ics, crosssection.Spearman(own, labels)), append(decayed, crosssection.Spearman(own, soon))
			if m, place := r.track.measures[i], crosssection.Places(own); !near(m.mean, crosssection.Mean(earned)) ||
				!near(m.groups[0], meanOfBest(earned, place, m.sizes[0])) || math.Abs(float64(m.sizes[0])-float64(m.stocks)/5) > 1 {
				t.Fatalf("%s on %s: %+v", l.Name, day.Date, m)
			}
			if basket, err := benchmark.CSI300.Members(d.panel, day.Date); err == nil {
				for s, symbol := range u.Symbols {
					if !basket.Has(symbol) {
						own[s] = math.NaN()
					}
				}
				inIndex = append(inIndex, crosssection.Spearman(own, labels))
			}
		}
		mean, deviation := crosssection.MeanDeviation(ics)
		got := []float64{r.RankIC, r.ICIR, r.Universes[0].RankIC, r.Models[1].RankIC, r.Models[0].Correlations["b"], r.Models[0].Weight}
		if want := []float64{mean, mean / deviation, crosssection.Mean(inIndex), -mean, -1, 0.75}; !slices.EqualFunc(got, want, near) {
			t.Errorf("%s: got %v, want %v", l.Name, got, want)
		}
		// Returns that tie in one window of prices may differ by a rounding in another.
		if got, want := r.Decay[2].RankIC, crosssection.Mean(decayed); !(math.Abs(got-want) < 1e-5) {
			t.Errorf("over 3 days got %v, want %v", got, want)
		}
		if math.Abs(r.Turnover-0.8) > 0.03 {
			t.Errorf("a random fifth has the turnover %v", r.Turnover)
		}
	}
}

func meanOfBest(returns []float64, places []int32, n int) (mean float64) {
	for s, place := range places {
		if place > 0 && int(place) <= n {
			mean += returns[s] / float64(n)
		}
	}
	return mean
}

func TestTheRegressionTestIsTheFullLeastSquaresFit(t *testing.T) {
	d := newDesk(t)
	set := d.noise()
	set.Days = set.Days[20:21]
	u, own, labels := d.plain(set.Days[0], label.Return10)
	crosssection.ZScore(own)
	industries, _ := features.Industries(d.panel, u.Date, u.Symbols)
	columns := slices.Max(industries) + 3
	var design, y []float64
	for s := range own {
		if row := make([]float64, columns); !math.IsNaN(own[s]) {
			row[0], row[1], row[2+industries[s]] = own[s], math.Log(d.panel.MarketCap(u.Date, u.Rows[s])), 1
			design, y = append(design, row...), append(y, labels[s])
		}
	}
	x := mat.NewDense(len(y), columns, design)
	var slopes, residuals mat.VecDense
	var inverse mat.Dense
	must.Do(slopes.SolveVec(x, mat.NewVecDense(len(y), y)))
	residuals.MulVec(x, &slopes)
	residuals.SubVec(&residuals, mat.NewVecDense(len(y), y))
	inverse.Mul(x.T(), x)
	must.Do(inverse.Inverse(&inverse))
	want := slopes.AtVec(0) / math.Sqrt(mat.Dot(&residuals, &residuals)/float64(len(y)-columns)*inverse.At(0, 0))
	if got := d.run(t, set).Regression; !near(got.FactorReturn, slopes.AtVec(0)) || !near(got.MeanAbsT, math.Abs(want)) {
		t.Errorf("got %+v, want the slope %v and t %v", got, slopes.AtVec(0), want)
	}
}

func TestAScoreThatIsSizeShowsAsSize(t *testing.T) {
	d := newDesk(t)
	d.options.Styles = true
	set := d.scored(func(day market.Date, row int) float64 { return math.Log(d.panel.MarketCap(day, row)) })
	set.Days = set.Days[100:110]
	if size := d.run(t, set).Styles[0]; size.Name != "size" || !near(size.Correlation, 1) || size.TopExposure < 1 {
		t.Errorf("got %+v", size)
	}
}

func TestAWeeksStylesFollowTheirStocksIntoALaterUniverse(t *testing.T) {
	var monday exposures
	monday.of.Symbols, monday.Columns = []market.Symbol{1, 2, 4}, [][]float64{{0.1, 0.2, 0.4}}
	tuesday := monday.of
	tuesday.Symbols = []market.Symbol{2, 3, 4}
	if got := monday.over(tuesday)[0]; !slices.Equal(got, []float64{0.2, 0, 0.4}) {
		t.Errorf("got %v", got)
	}
}

func TestAScoreThatIsIndustryNeutralisesToNothing(t *testing.T) {
	d := newDesk(t)
	d.days = d.days[:10]
	set := d.scored(func(day market.Date, row int) float64 {
		industries, _ := features.Industries(d.panel, day, d.panel.Bars(day).Symbols[:row+1])
		return float64(industries[row])
	})
	if r := d.run(t, set); len(r.Neutralised) != 0 || !slices.Contains(r.Notes, "on 10 days industry and size explain the scores wholly") {
		t.Errorf("got %d neutralised, and the notes %q", len(r.Neutralised), r.Notes)
	}
}

func TestEveryRowIsUsedOrHasAReason(t *testing.T) {
	d := newDesk(t)
	set := d.noise()
	for i := range set.Days {
		set.Days[i].Models = nil
	}
	clear(set.Days[3].Scores)
	set.Days[4].Symbols, set.Days[4].Scores = set.Days[4].Symbols[:4], set.Days[4].Scores[:4]
	set.Days[5].Symbols = append([]market.Symbol{market.NewSymbol(1, market.SH)}, set.Days[5].Symbols[1:]...)
	set.Days[6].Symbols = append(slices.Clone(set.Days[6].Symbols[1:]), market.NewSymbol(689999, market.SH))
	slices.Sort(set.Days[6].Symbols)
	set.Days[0].Date++ // a Saturday
	set.LeftOut.Add("bad_symbol", "", 7)
	given := 7
	for _, day := range set.Days {
		given += len(day.Symbols)
	}
	r := d.run(t, set)
	if r.Rows.Given != given || r.Rows.Used+r.Rows.LeftOut.Rows() != given || !near(r.Stocks*float64(r.Days), float64(r.Rows.Used)) {
		t.Errorf("of %d rows: %+v", given, r.Rows)
	}
	for reason := range strings.FieldsSeq("bad_symbol no_bars equal_scores too_few_stocks not_a_share not_traded st newly_listed suspended_next_day label_not_known") {
		if !slices.ContainsFunc(r.Rows.LeftOut, func(c scores.Count) bool { return c.Reason == reason }) {
			t.Errorf("no row is %s: %s", reason, r.Rows.LeftOut)
		}
	}
}

func TestAMonthlyLabelIsMeasuredAtMonthEndsOnEveryStock(t *testing.T) {
	d := newDesk(t)
	d.options.Label = label.MonthClass.Name
	r := d.run(t, d.noise())
	if r.Label != label.MonthReturn.Name || r.From != market.MustDate("2023-09-29") || r.track.sleeves != 1 || r.Stocks < 100 ||
		!near(r.Top5, 12*crosssection.Mean(r.track.top5Excess())) {
		t.Errorf("%s from %s, %d sleeves, %v stocks", r.Label, r.From, r.track.sleeves, r.Stocks)
	}
}

func TestTheNumberOfThreadsChangesNoDigit(t *testing.T) {
	d := newDesk(t)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var outputs [2]strings.Builder
	for i, threads := range []int{1, 7} {
		runtime.GOMAXPROCS(threads)
		r := d.run(t, d.noise())
		must.Do(report.WriteJSON(&outputs[i], r))
		must.Do(r.Report().WriteHTML(&outputs[i]))
	}
	if outputs[0].String() != outputs[1].String() {
		t.Error("the outputs differ")
	}
}
