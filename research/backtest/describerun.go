package backtest

import (
	"slices"
	"strconv"

	"github.com/dailyalpha/dailyalpha/features/benchmark"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/research/report"
	"github.com/dailyalpha/dailyalpha/research/returns"
)

// riskWindow is the trading days over which a chart measures the realised tracking error.
const riskWindow = 60

func (r Run) figures() []report.Figure {
	against, of, _ := r.yardstick()
	return []report.Figure{
		{Name: "Return a year", Value: r.Returns.Annual, Format: gain},
		{Name: "Over the " + against, Value: of(r.Period).Annual, Format: gain},
		{Name: "Tracking error", Value: of(r.Period).TrackingError, Format: percent},
		{Name: "Information ratio", Value: of(r.Period).InformationRatio, Format: ratio},
		{Name: "Drawdown", Value: r.Returns.MaxDrawdown, Format: percent},
		{Name: "Costs a year", Value: r.CostRate, Format: percent},
	}
}

// byYear returns a table with a row for each year, and one for all.
func (r Run) byYear(title string, cells func(Period) []any, columns ...report.Column) report.Table {
	t := report.NewTable(title, append([]report.Column{report.Col("year", report.Text)}, columns...)...)
	for _, year := range r.Years {
		t.Add(append([]any{strconv.Itoa(year.Year)}, cells(year)...)...)
	}
	t.Add(append([]any{"all"}, cells(r.Period)...)...)
	return t
}

type compared struct {
	name   string
	excess Excess
	daily  []float64
}

// benchmarks returns those that have any data.
func (r Run) benchmarks() []compared {
	title := benchmark.Named(r.Settings.Index).Title
	return slices.DeleteFunc([]compared{
		{title, r.OverIndex, r.Daily.Index}, {title + " members", r.OverMembers, r.Daily.Members}, {"universe", r.OverUniverse, r.Daily.Universe},
	}, func(c compared) bool { return absent(c.daily) == len(c.daily) })
}

func (r Run) sections(dates market.Calendar) []report.Section {
	return []report.Section{r.returnsSection(dates), r.riskSection(dates), r.tradingSection()}
}

func (r Run) returnsSection(dates market.Calendar) report.Section {
	against := report.NewTable("A year, against", report.Col("benchmark", report.Text), report.Col("its return", gain), report.Col("excess", gain),
		report.Col("tracking error", percent), report.Col("IR", ratio), report.Col("excess drawdown", percent))
	growth := report.Lines{Title: "Cumulative return", Dates: dates, Format: gain}
	excess := report.Lines{Title: "Cumulative excess", Dates: dates, Format: gain}
	for _, c := range r.benchmarks() {
		against.Add(c.name, c.excess.Benchmark, c.excess.Annual, c.excess.TrackingError, c.excess.InformationRatio, c.excess.MaxDrawdown)
		growth.Series = append(growth.Series, report.Series{Name: c.name, Values: returns.Cumulative(c.daily)})
		excess.Series = append(excess.Series, report.Series{Name: "over " + c.name, Values: returns.Cumulative(difference(r.Daily.Return, c.daily))})
	}
	// The run comes last, so that each benchmark has one colour in both charts.
	growth.Series = append(growth.Series, report.Series{Name: r.Name, Values: returns.Cumulative(r.Daily.Return)})
	years := r.byYear("Total return", func(p Period) []any {
		return []any{p.Days, p.Returns.Total, p.OverIndex.Total, p.OverMembers.Total, p.OverUniverse.Total}
	}, report.Col("days", report.Count), report.Col("return", gain), report.Col("over index", gain), report.Col("over members", gain), report.Col("over universe", gain))
	return report.Section{Title: "Returns", Tables: []report.Table{against, years}, Charts: []report.Chart{growth, excess}, Notes: []string{benchmarksNote}}
}

func (r Run) riskSection(dates market.Calendar) report.Section {
	against, of, daily := r.yardstick()
	years := r.byYear("Risk, alone and against the "+against, func(p Period) []any {
		e := of(p)
		return []any{p.Returns.Volatility, p.Returns.Sharpe, p.Returns.MaxDrawdown, e.TrackingError, p.PredictedTrackingError, e.InformationRatio, e.MaxDrawdown}
	}, report.Col("volatility", percent), report.Col("Sharpe", ratio), report.Col("drawdown", percent),
		report.Col("tracking error", percent), report.Col("predicted", percent), report.Col("IR", ratio), report.Col("excess drawdown", percent))
	excess := difference(r.Daily.Return, daily)
	falls := report.Lines{Title: "Drawdown", Dates: dates, Format: percent, Filled: true, Series: []report.Series{
		{Name: r.Name, Values: returns.Drawdowns(r.Daily.Return)}, {Name: "excess over the " + against, Values: returns.Drawdowns(excess)},
	}}
	realised := make([]float64, len(excess))
	for end := range realised {
		var window []float64 // none gives NaN
		if end+1 >= riskWindow {
			window = excess[end+1-riskWindow : end+1]
		}
		realised[end] = returns.Summarise(window, market.DaysAYear).Volatility
	}
	tracking := report.Lines{Title: "Tracking error", Dates: dates, Format: percent, Series: []report.Series{{Name: "realised over " + strconv.Itoa(riskWindow) + " days", Values: realised}}}
	if r.PredictedTrackingError > 0 {
		tracking.Series = append(tracking.Series, report.Series{Name: "predicted", Values: r.predicted})
	}
	section := report.Section{Title: "Risk", Tables: []report.Table{years}, Charts: []report.Chart{falls, tracking}}
	if relaxed, frozen := r.relaxedRebalances(); relaxed+frozen > 0 {
		section.Tables = append(section.Tables, r.relaxedTable())
	}
	return section
}

func (r Run) relaxedTable() report.Table {
	t := report.NewTable("Limits relaxed", report.Col("limit", report.Text), report.Col("rebalances", report.Count), report.Col("of", report.Count),
		report.Col("set to", report.Fixed(3)), report.Col("furthest", report.Fixed(3)))
	var limits []string
	set, reached := map[string]float64{}, map[string][]float64{}
	for _, rebalance := range r.Rebalances {
		for _, relaxed := range rebalance.Relaxed {
			if reached[relaxed.Limit] == nil {
				limits = append(limits, relaxed.Limit)
			}
			set[relaxed.Limit], reached[relaxed.Limit] = relaxed.From, append(reached[relaxed.Limit], relaxed.To)
		}
	}
	for _, limit := range limits {
		furthest := slices.Max(reached[limit])
		if furthest < set[limit] { // a floor
			furthest = slices.Min(reached[limit])
		}
		t.Add(limit, len(reached[limit]), len(r.Rebalances), set[limit], furthest)
	}
	return t
}

func (r Run) tradingSection() report.Section {
	trading := r.byYear("Turnover (purchases plus sales) and costs", func(p Period) []any {
		return []any{p.Stocks, p.Cash, p.Turnover, p.RebalanceTurnover, p.CostRate, p.Fees.Commission.Yuan(), p.Fees.StampDuty.Yuan(), p.Fees.Slippage.Yuan()}
	}, report.Col("stocks", report.Count), report.Col("cash", percent), report.Col("turnover a year", report.Fixed(1)), report.Col("a rebalance", percent),
		report.Col("costs a year", fine), report.Col("commission", report.Count), report.Col("stamp duty", report.Count), report.Col("slippage", report.Count))
	blocked := r.byYear("Orders blocked, in whole or in part", Period.blockedCells, blockedColumns()...)
	years := report.Bars{Title: "Costs by year", Format: fine, Series: []report.Series{{Name: "costs a year"}}}
	for _, year := range r.Years {
		years.Categories, years.Series[0].Values = append(years.Categories, strconv.Itoa(year.Year)), append(years.Series[0].Values, year.CostRate)
	}
	unfilled := report.Bars{Title: "Share of the ordered value left unfilled", Format: fine, Horizontal: true, Series: []report.Series{{Name: "unfilled"}}}
	for _, reason := range Reasons {
		unfilled.Categories = append(unfilled.Categories, string(reason))
		unfilled.Series[0].Values = append(unfilled.Series[0].Values, float64(r.Blocked[reason].Value)/float64(r.OrderedValue))
	}
	return report.Section{Title: "Trading", Tables: []report.Table{trading, blocked}, Charts: []report.Chart{years, unfilled}}
}
