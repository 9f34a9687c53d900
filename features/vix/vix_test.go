package vix_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/features/vix"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

const spot, rate = 2.513, 0.03

var (
	settings = config.DefaultFeatures().MarketState
	day      = market.MustDate("2024-03-01")
	rates    = panel.Series{Dates: market.Calendar{day - 1, day + 1}, Values: []float64{rate, 0.2}}
)

// outcome is one log-normal part of a mixture: its chance, its mean over the forward, and its volatility.
type outcome struct{ chance, mean, volatility float64 }

func flat(volatility float64) []outcome { return []outcome{{1, 1, volatility}} }

// chain prices strikes a cent apart for expiries so many days away.
func chain(expiries map[int][]outcome) *dataset.Table {
	t := dataset.NewTable(dataset.OptionQuotes)
	for days, outcomes := range expiries {
		years := float64(days) / 365
		for cents := 120; cents < 450; cents++ {
			strike, call, put := float64(cents)/100, 0.0, 0.0
			for _, o := range outcomes {
				forward, deviation := spot*math.Exp(rate*years)*o.mean, o.volatility*math.Sqrt(years)
				d, weight, normal := math.Log(forward/strike)/deviation+deviation/2, o.chance*math.Exp(-rate*years), distuv.UnitNormal.CDF
				call += weight * (forward*normal(d) - strike*normal(d-deviation))
				put += weight * (strike*normal(deviation-d) - forward*normal(-d))
			}
			t.Append(day, "510050.SH", day+market.Date(days), "call", strike, nil, call)
			t.Append(day, "510050.SH", day+market.Date(days), "put", strike, nil, put)
		}
	}
	return dataset.Merge(dataset.OptionQuotes, t)
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if t.Logf("%s: %.4f", what, got); !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.4f, want %.4f", what, got, want)
	}
}

func TestAFlatChainGivesItsVolatilityAndASkewOf100(t *testing.T) {
	got := must.Get(vix.FromQuotes(chain(map[int][]outcome{20: flat(0.25), 48: flat(0.25)}), rates, settings.Options))
	near(t, "VIX", got.VIX, 25, 0.02)
	near(t, "SKEW", got.Skew, 100, 0.02)
	if got.NoRate {
		t.Error("the rate was not found")
	}
}

func TestAChanceOfACrashGivesTheSkewnessOfTheMixture(t *testing.T) {
	outcomes := []outcome{{0.9, 1.01, 0.15}, {0.1, 0.91, 0.3}}
	var first, second, third float64
	for _, o := range outcomes {
		variance := o.volatility * o.volatility * 30 / 365
		mean := math.Log(o.mean) - variance/2
		first, second, third = first+o.chance*mean, second+o.chance*(mean*mean+variance), third+o.chance*mean*(mean*mean+3*variance)
	}
	skewness := (third - 3*first*second + 2*first*first*first) / math.Pow(second-first*first, 1.5)
	got := must.Get(vix.FromQuotes(chain(map[int][]outcome{30: outcomes}), rates, settings.Options))
	near(t, "SKEW", got.Skew, 100-10*skewness, 0.05)
}

func TestTheExpiriesAroundThirtyDaysAreChosen(t *testing.T) {
	for name, c := range map[string]struct {
		expiries map[int][]outcome
		want     float64
	}{
		"a week left is passed over": {map[int][]outcome{7: flat(0.5), 35: flat(0.2), 63: flat(0.3)}, 20},
		"two are interpolated":       {map[int][]outcome{20: flat(0.2), 40: flat(0.3), 90: flat(0.1)}, 100 * math.Sqrt((10*0.04+20*0.09)/30)},
	} {
		near(t, name, must.Get(vix.FromQuotes(chain(c.expiries), rates, settings.Options)).VIX, c.want, 0.02)
	}
}

func TestZeroBidsAreSkippedAndTwoInARowEndTheWing(t *testing.T) {
	quotes := chain(map[int][]outcome{30: flat(0.25)})
	strikes, last, bid, ask := quotes.Numbers("strike"), quotes.Numbers("last"), quotes.Numbers("bid"), quotes.Numbers("ask")
	want := must.Get(vix.FromQuotes(quotes.Filter(func(row int) bool { return strikes[row] > 2.31 && strikes[row] != 2.4 }), rates, settings.Options))
	for row, strike := range strikes {
		bid[row], ask[row], last[row] = 0.9*last[row], 1.1*last[row], 7
		if slices.Contains([]float64{2.4, 2.31, 2.3}, strike) {
			bid[row] = 0
		}
	}
	near(t, "VIX", must.Get(vix.FromQuotes(quotes, rates, settings.Options)).VIX, want.VIX, 1e-9)
}

func TestAChainThatSaysTooLittleGivesNoIndices(t *testing.T) {
	quotes := chain(map[int][]outcome{30: flat(0.25)})
	for says, bad := range map[string]*dataset.Table{
		"no option on 510050.SH": quotes.Slice(0, 0),
		"one expiry":             chain(map[int][]outcome{20: flat(0.25)}),
		"too few prices":         quotes.Filter(func(row int) bool { return quotes.Texts("kind")[row] == "call" }),
		"both sides":             quotes.Filter(func(row int) bool { return quotes.Numbers("strike")[row] < 2.4 }),
	} {
		_, err := vix.FromQuotes(bad, rates, settings.Options)
		must.Fail(t, err, says)
	}
}

func TestAnOldRateOrAPercentageIsNamedAndNotUsed(t *testing.T) {
	quotes := chain(map[int][]outcome{30: flat(0.25)})
	want := must.Get(vix.FromQuotes(quotes, panel.Series{}, settings.Options))
	for date, value := range map[market.Date]float64{day - 40: rate, day: 100 * rate} {
		got := must.Get(vix.FromQuotes(quotes, panel.Series{Dates: market.Calendar{date}, Values: []float64{value}}, settings.Options))
		if got != want || !got.NoRate {
			t.Errorf("a rate of %v on %s gives %+v, want %+v", value, date, got, want)
		}
	}
}

func TestAVendorsValueWinsInTheExport(t *testing.T) {
	states := dataset.NewTable(dataset.IndexStates)
	states.Append(day, "shibor_1m", rate)
	states.Append(day, "vix", 17.0)
	quotes := chain(map[int][]outcome{30: flat(0.25)})
	quotes.Append(day+3, "510050.SH", day+30, "call", 2.5, nil, 0.1)
	completed, skipped := vix.Complete(states, quotes, settings)
	if !slices.Equal(completed.Texts("series"), []string{"shibor_1m", "skew", "vix"}) || len(skipped) != 1 {
		t.Fatalf("got %v, and skipped %v", completed.Texts("series"), skipped)
	}
	must.Fail(t, skipped[0], (day + 3).String())
	near(t, "SKEW", completed.Numbers("value")[1], 100, 0.02)
	near(t, "the vendor's VIX", completed.Numbers("value")[2], 17, 0)
}

func TestRealisedMomentsStandIn(t *testing.T) {
	var closes panel.Series
	for i := range 23 { // flat but for one fall, and a later rise that must not be seen
		closes.Dates = append(closes.Dates, day+market.Date(i))
		closes.Values = append(closes.Values, math.Exp(-0.1*float64(min(i/10, 1))+float64(i/22)))
	}
	got, _ := vix.Realised(closes, day+21)
	near(t, "VIX", got.VIX, 100*0.1*math.Sqrt(244.0/21), 1e-9)
	near(t, "SKEW", got.Skew, 100+10*math.Sqrt(21), 1e-9)
	if _, ok := vix.Realised(closes, day+20); ok {
		t.Error("20 returns were enough")
	}
}
