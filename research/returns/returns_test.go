package returns

import (
	"math"
	"slices"
	"testing"

	"github.com/dailyalpha/dailyalpha/market"
)

func TestASeriesWorkedByHand(t *testing.T) {
	// 1 → 0.8 → 1.2 → 0.9, over one and a half years. The mean is 1/60, and the variance 211/1200.
	got := Summarise([]float64{-0.2, math.NaN(), 0.5, -0.25}, 2)
	volatility := math.Sqrt(2 * 211.0 / 1200)
	want := []float64{-0.1, math.Pow(0.9, 1/1.5) - 1, volatility, 2.0 / 60 / volatility, 0.25}
	for i, value := range []float64{got.Total, got.Annual, got.Volatility, got.Sharpe, got.MaxDrawdown} {
		if !(math.Abs(value-want[i]) < 1e-12) {
			t.Errorf("got %+v, want %v", got, want)
		}
	}
}

func TestAFallFromTheStartIsADrawdownAndOnePeriodHasNoSharpe(t *testing.T) {
	if got := Summarise([]float64{-0.5}, 1); got.MaxDrawdown != 0.5 || !math.IsNaN(got.Sharpe) || !math.IsNaN(Summarise(nil, 1).Total) {
		t.Errorf("got %+v", got)
	}
}

func TestYearsAreCutAtNewYear(t *testing.T) {
	dates := []market.Date{market.MustDate("2019-12-30"), market.MustDate("2019-12-31"), market.MustDate("2021-01-01")}
	if got := Years(dates); !slices.Equal(got, []Year{{2019, 0, 2}, {2021, 2, 3}}) {
		t.Errorf("got %v", got)
	}
}
