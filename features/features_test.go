package features_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/label"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/features/window30"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
)

var (
	rules     = config.Default().Universe
	simulated = sim.New(sim.Options{Seed: 5, Stocks: 150, Days: 120})
	allBars   = simulated.Table(dataset.DailyBars)
)

func panelOf(tables ...*dataset.Table) *panel.Panel {
	p := panel.New()
	for _, t := range tables {
		p.Apply(t)
	}
	return p
}

// forwardAdjusted is a stock's six series on every day, adjusted the other way round: from its first bar on.
func forwardAdjusted(symbol market.Symbol) [][6]float64 {
	series, factor, lastClose := make([][6]float64, len(simulated.Days)), 1.0, math.NaN()
	for d, day := range simulated.Days {
		bars := allBars.Between(day, day)
		row, traded := panel.Find(bars.Ints("symbol"), symbol)
		if price := lastClose * factor; !traded {
			series[d] = [6]float64{price, price, price, price, price, 0}
			continue
		}
		value := func(name string) float64 { return bars.Numbers(name)[row] }
		if !math.IsNaN(lastClose) {
			factor *= lastClose / value("pre_close")
		}
		lastClose = value("close")
		series[d] = [6]float64{
			value("open") * factor, value("high") * factor, value("low") * factor, lastClose * factor,
			value("amount") / value("volume") * factor, value("volume") / factor,
		}
	}
	return series
}

func TestWindow30AndTheLabelAgreeWithForwardAdjustment(t *testing.T) {
	const today = 90
	p := panelOf(simulated.Until(market.MaxDate)...)
	u := must.Get(features.UniverseOn(p, simulated.Days[today], rules))
	values := must.Get(features.ComputeOne(window30.Set{}, p, u))
	labels := must.Get(label.Return10.Compute(p, u))
	var series [][][6]float64
	for s, symbol := range u.Symbols {
		series = append(series, forwardAdjusted(symbol))
		if want := series[s][today+11][4]/series[s][today+1][4] - 1; math.Abs(labels[s]-want) > 1e-12 {
			t.Errorf("the label of %s is %v, not %v", symbol, labels[s], want)
		}
	}
	for column := range 180 {
		want, got := make([]float64, len(series)), make([]float64, len(series))
		for s := range series {
			base := series[s][today][3+2*(column%6/5)] // the last close, or for volume the last volume
			want[s], got[s] = series[s][today-29+column/6][column%6]/base, float64(values.Data[s*180+column])
		}
		crosssection.ClipMAD(want, 3*1.4826)
		crosssection.ZScore(want)
		if !floats.EqualApprox(got, want, 1e-6) {
			t.Fatalf("%s differs", window30.Set{}.Describe().Columns[column])
		}
	}
	if values.Degraded != nil || u.Degraded != nil {
		t.Errorf("whole data is degraded: %v %v", values.Degraded, u.Degraded)
	}
}

func TestOnlyAStockThatCanBeBoughtHasALabel(t *testing.T) {
	days, bars := simulated.Days[:12], dataset.NewTable(dataset.DailyBars)
	const plain, halted, sealedUp, sealedDown, delisted = 1, 2, 3, 4, 5
	var symbols []market.Symbol
	for code := plain; code <= delisted; code++ {
		symbol, last := market.NewSymbol(code, market.SZ), 10.0
		symbols = append(symbols, symbol)
		for d, day := range days {
			price, reach := last+0.1, 0.5
			switch {
			case d == 1 && code == halted, d > 3 && code == delisted:
				continue
			case d == 1 && code == sealedUp:
				price, reach = last+1, 0
			case d == 1 && code == sealedDown:
				price, reach = last-1, 0
			}
			bars.Append(day, symbol, price, price+reach, price-reach, price, last, 100.0, 100*(price-reach/5))
			last = price
		}
	}
	got := must.Get(label.Return10.Compute(panelOf(bars), features.Universe{Date: days[0], Symbols: symbols}))
	want := []float64{11.1/10.1 - 1, math.NaN(), math.NaN(), 10/9.1 - 1, 10.4/10.1 - 1}
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.IsNaN(a) == math.IsNaN(b) && !(math.Abs(a-b) > 1e-12) }) {
		t.Errorf("got %v, want %v", got, want)
	}
	if _, err := label.Return10.Compute(panelOf(bars), features.Universe{Date: days[1], Symbols: symbols}); !errors.Is(err, panel.ErrHistory) {
		t.Errorf("a label that is not known yet gives %v", err)
	}
}

func TestTheUniverseLeavesOutSTNewHaltedAndBeijingStocks(t *testing.T) {
	day := market.MustDate("2024-06-03")
	bars, listed, names := dataset.NewTable(dataset.DailyBars), dataset.NewTable(dataset.Securities), dataset.NewTable(dataset.Names)
	add := func(text string, age market.Date, volume float64, st any, name string) {
		symbol := must.Get(market.ParseSymbol(text))
		bars.Append(day, symbol, 10.0, 10.0, 10.0, 10.0, 10.0, volume, nil, nil, nil, st)
		listed.Append(symbol, day-age)
		names.Append(day-1, symbol, name)
		names.Append(day+1, symbol, "ST later")
	}
	add("000001", 90, 100, false, "ST, but the bar knows better")
	add("000002", 900, 100, nil, "万科A")
	add("000003", 900, 100, nil, "BEST")
	add("000004", 89, 100, false, "new")
	add("000005", 900, 0, false, "halted")
	add("000006", 900, 100, true, "flagged")
	add("000007", 900, 100, nil, "*ST全新")
	add("830799", 900, 100, false, "Beijing")
	u := must.Get(features.UniverseOn(panelOf(bars, listed, names), day, rules))
	if len(u.Symbols) != 3 || u.Symbols[2].Code() != 3 || u.Degraded != nil {
		t.Errorf("got %v, %v", u.Symbols, u.Degraded)
	}
}

func TestAbsentInputsAreNamed(t *testing.T) {
	bare := dataset.NewTable(dataset.DailyBars)
	copy(bare.Columns, allBars.Columns[:8])
	bare.PadTo(allBars.Len())
	p := panelOf(bare)
	u := must.Get(features.UniverseOn(p, simulated.Days[100], rules))
	var reasons []run.Reason
	for _, d := range slices.Concat(u.Degraded, must.Get(features.ComputeOne(window30.Set{}, p, u)).Degraded) {
		reasons = append(reasons, d.Reason)
	}
	if !slices.Equal(reasons, []run.Reason{run.NoSTFlags, run.NoListingDate, run.NoAmount}) {
		t.Errorf("got %v", reasons)
	}
	_, err := features.UniverseOn(p, simulated.Days[40], rules)
	must.Fail(t, err, "too little history", "import securities")
}

func TestAMissingDayIsAnErrorForEveryWindowThatCrossesIt(t *testing.T) {
	const gap = 50
	bars := allBars.Filter(func(row int) bool { return allBars.Date(row) != simulated.Days[gap] })
	for cause, p := range map[string]*panel.Panel{
		"a trading day that has none":     panelOf(bars, simulated.Table(dataset.Calendar)),
		"pre_close is not the last close": panelOf(bars),
	} {
		for d, crosses := range map[int]bool{gap - 1: false, gap + 1: true, gap + 29: true, gap + 30: false} {
			_, err := p.Window(simulated.Days[d], 30, p.Bars(simulated.Days[d]).Symbols)
			if crosses {
				must.Fail(t, err, cause)
			} else if err != nil {
				t.Errorf("day %d: %v", d, err)
			}
		}
	}
}

func TestAPartlyMissingDayDegradesTheWindowsThatCrossIt(t *testing.T) {
	for _, oneIn := range []int{3, 13} {
		p := panelOf(allBars.Filter(func(row int) bool { return allBars.Date(row) != simulated.Days[50] || row%oneIn != 0 }))
		w := must.Get(p.Window(simulated.Days[60], 30, p.Bars(simulated.Days[60]).Symbols))
		if len(w.Degraded) != 1 || w.Degraded[0].Reason != run.BrokenHistory {
			t.Errorf("one bar in %d: got %v", oneIn, w.Degraded)
		}
	}
}

func TestContinuityFollowsTheRepairOfAnEarlierDay(t *testing.T) {
	p := panelOf(allBars.Filter(func(row int) bool { return allBars.Date(row) != simulated.Days[50] || row%3 != 0 }))
	days := simulated.Days[40:61]
	if degraded := must.Get(p.Continuity(days).Judge(0, 20)); len(degraded) != 1 || degraded[0].Reason != run.BrokenHistory {
		t.Errorf("with bars lost: got %v", degraded)
	}
	p.Apply(allBars.Between(simulated.Days[50], simulated.Days[50]))
	if degraded := must.Get(p.Continuity(days).Judge(0, 20)); len(degraded) != 0 {
		t.Errorf("with all bars: got %v", degraded)
	}
}

func TestAStrayBarMakesNoTradingDay(t *testing.T) {
	stray := dataset.NewTable(dataset.DailyBars)
	stray.Append(market.MustDate("2024-05-02"), market.NewSymbol(1, market.SZ), 10.0, 10.0, 10.0, 10.0, 10.0, 100.0)
	if got := panelOf(allBars, stray).Calendar(); !slices.Equal(got, simulated.Days) {
		t.Errorf("got %d days, want %d", len(got), len(simulated.Days))
	}
}

func TestNeutralScoresOweNothingToIndustryOrSize(t *testing.T) {
	p := panelOf(simulated.Until(market.MaxDate)...)
	u := must.Get(features.UniverseOn(p, simulated.Days[60], rules))
	x := make([]float64, len(u.Symbols))
	for s, row := range u.Rows {
		x[s] = 3*math.Log(p.MarketCap(u.Date, row)) + float64(p.Industry(u.Symbols[s], u.Date)[len("industry")])
	}
	if lacking := features.Neutralise(x, p, u, []string{config.Industry, config.Size}); lacking != 0 || floats.Norm(x, 2) > 1e-9 {
		t.Errorf("%d lack exposures, and %g is left", lacking, floats.Norm(x, 2))
	}
}
