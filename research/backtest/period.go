package backtest

import (
	"math"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/portfolio"
	"github.com/dailyalpha/dailyalpha/research/returns"
)

// Period is a run's results, after costs, over all its days or those of one year.
type Period struct {
	Year    int             `json:"year,omitempty"`
	Days    int             `json:"days"`
	Returns returns.Summary `json:"returns"`
	// The index's closes leave out dividends. Its members' basket, and the universe at equal weights, include them.
	OverIndex    Excess `json:"over_index"`
	OverMembers  Excess `json:"over_members"`
	OverUniverse Excess `json:"over_universe"`
	// PredictedTrackingError is the root mean square of the predictions in force on each day, against the members.
	PredictedTrackingError float64 `json:"predicted_tracking_error"`
	// Turnover is purchases plus sales over the equity: a year, and in the mean rebalance after the first purchase.
	Turnover          float64 `json:"turnover"`
	RebalanceTurnover float64 `json:"rebalance_turnover"`

	Fees     portfolio.Fees `json:"fees"`      // yuan
	CostRate float64        `json:"cost_rate"` // fees over the equity, a year
	Stocks   float64        `json:"stocks"`    // held on the mean day
	Cash     float64        `json:"cash"`      // its share of the equity on the mean day

	Orders       int                `json:"orders"`
	OrderedValue market.Fen         `json:"ordered_value"`
	Blocked      map[Reason]Blocked `json:"blocked"`
}

// Excess compounds the daily differences between a run's return and a benchmark's, on the days that have both.
type Excess struct {
	Benchmark        float64 `json:"benchmark"` // its own return, a year
	Total            float64 `json:"total"`
	Annual           float64 `json:"annual"`
	TrackingError    float64 `json:"tracking_error"`
	InformationRatio float64 `json:"information_ratio"`
	MaxDrawdown      float64 `json:"max_drawdown"`
}

// Blocked is the orders that were not filled in full, and the value that they did not get.
type Blocked struct {
	Orders int        `json:"orders"`
	Value  market.Fen `json:"value"`
}

func difference(own, benchmark []float64) []float64 {
	excess := make([]float64, len(own))
	for i := range own {
		excess[i] = own[i] - benchmark[i]
	}
	return excess
}

func excessOver(own, benchmark []float64) Excess {
	s := returns.Summarise(difference(own, benchmark), market.DaysAYear)
	return Excess{returns.Summarise(benchmark, market.DaysAYear).Annual, s.Total, s.Annual, s.Volatility, s.Sharpe, s.MaxDrawdown}
}

func (d Daily) period(closings []closing, span returns.Year) Period {
	own := d.Return[span.From:span.To]
	p := Period{
		Year: span.Year, Days: len(own), Returns: returns.Summarise(own, market.DaysAYear), Blocked: map[Reason]Blocked{},
		OverIndex:    excessOver(own, d.Index[span.From:span.To]),
		OverMembers:  excessOver(own, d.Members[span.From:span.To]),
		OverUniverse: excessOver(own, d.Universe[span.From:span.To]),
	}
	for _, reason := range Reasons {
		p.Blocked[reason] = Blocked{}
	}
	var rebalances, predictions, variance float64
	days := float64(p.Days)
	for _, c := range closings[span.From:span.To] {
		traded, fees := p.count(c.entries)
		turnover := float64(traded) / float64(c.opening)
		p.Turnover += turnover * market.DaysAYear / days
		p.CostRate += float64(fees) / float64(c.opening) * market.DaysAYear / days
		p.Stocks, p.Cash = p.Stocks+float64(c.stocks)/days, p.Cash+float64(c.cash)/float64(c.equity)/days
		if c.rebalanced {
			rebalances, p.RebalanceTurnover = rebalances+1, p.RebalanceTurnover+turnover
		}
		if c.predicted > 0 {
			predictions, variance = predictions+1, variance+c.predicted*c.predicted
		}
	}
	p.RebalanceTurnover, p.PredictedTrackingError = p.RebalanceTurnover/rebalances, math.Sqrt(variance/predictions)
	return p
}

// count adds a day's orders to the period, and returns the value traded and the fees.
func (p *Period) count(entries []Entry) (traded, fees market.Fen) {
	for _, e := range entries {
		if e.Kind != Buy && e.Kind != Sell {
			continue
		}
		traded, fees = traded+e.Value, fees+e.Fees.Total()
		p.Orders, p.OrderedValue, p.Fees = p.Orders+1, p.OrderedValue+e.Price.Of(e.Ordered), p.Fees.Plus(e.Fees)
		if so := p.Blocked[e.Blocked]; e.Blocked != "" {
			p.Blocked[e.Blocked] = Blocked{so.Orders + 1, so.Value + e.Unfilled()}
		}
	}
	return traded, fees
}
