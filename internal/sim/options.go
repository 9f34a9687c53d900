package sim

import (
	"math"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// OptionVolatility is the one volatility at which every option is priced, with no interest.
const OptionVolatility = 0.2

// quoteOptions adds a Black–Scholes chain for each of the next two month ends.
func (m *Market) quoteOptions(day market.Date, spot float64) {
	normal := func(x float64) float64 { return math.Erfc(-x/math.Sqrt2) / 2 }
	near := (day + 1).MonthEnd()
	for _, expiry := range []market.Date{near, (near + 1).MonthEnd()} {
		deviation := OptionVolatility * math.Sqrt(float64(expiry-day)/365)
		for step := -12; step <= 12; step++ {
			strike := (math.Round(spot*20) + float64(step)) / 20
			if strike <= 0 {
				continue
			}
			d := math.Log(spot/strike)/deviation + deviation/2
			call := spot*normal(d) - strike*normal(d-deviation)
			for kind, price := range map[string]float64{"call": call, "put": call - spot + strike} {
				m.tables[dataset.OptionQuotes].Append(day, "510050.SH", expiry, kind, strike, nil, math.Round(max(0, price)*1e4)/1e4)
			}
		}
	}
}
