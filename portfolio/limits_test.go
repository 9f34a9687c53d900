package portfolio

import (
	"math"
	"testing"

	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

func TestAnSTStockHasTheNarrowestLimitsThatItsBarKeepsTo(t *testing.T) {
	day := market.MustDate("2020-06-01")
	for price, want := range map[float64]market.Limits{9.5: {Down: 950, Up: 1050}, 9: {Down: 900, Up: 1100}, 7: {Up: math.MaxInt64}} {
		p, bars := panel.New(), dataset.NewTable(dataset.DailyBars)
		bars.Append(day, stock(1), price, price, price, price, 10.0, 1e6, 1e6*price, nil, nil, true)
		p.Apply(bars)
		if got := LimitsOf(p, day, 0); got != want {
			t.Errorf("from 10 to %v: got %v, want %v", price, got, want)
		}
	}
}
