package evaluate

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/research/report"
)

var (
	icFormat = report.Percent(2)
	ratio    = report.Fixed(2)
	gain     = report.SignedPercent(1)
	share    = report.Percent(1)
)

// rollingDays is the calendar days of a rolling mean: about 60 trading days.
const rollingDays = 91

// Report describes the result for a reader.
func (r *Result) Report() report.Report {
	sections := slices.Concat(
		[]report.Section{r.icSection(), r.groupSection(), r.yearSection()}, r.decaySection(), r.universeSections(),
		r.neutralSection(), r.regressionSection(), r.styleSection(), r.modelSection(), []report.Section{r.rowSection()})
	return report.Report{
		Title:    "Evaluation of " + r.Name,
		Subtitle: fmt.Sprintf("%s to %s: %d days, %s stocks a day, label %s, before costs", r.From, r.To, r.Days, report.Count.Of(r.Stocks), r.Label),
		Figures: []report.Figure{
			{Name: "RankIC", Value: r.RankIC, Format: icFormat},
			{Name: "ICIR", Value: r.ICIR, Format: ratio},
			{Name: "t-value", Value: r.T, Format: ratio},
			{Name: "Win rate", Value: r.WinRate, Format: share},
			{Name: "Top 5% excess, a year", Value: r.Top5, Format: gain},
			{Name: "Long-short, a year", Value: r.LongShort.Annual, Format: gain},
			{Name: "Top group's turnover", Value: r.Turnover, Format: share},
		},
		Notes: r.Notes, Sections: sections,
	}
}

func (r *Result) icSection() report.Section {
	dates, ics := r.track.dates, r.track.ics()
	return report.Section{
		Title: "RankIC", PageOnly: true,
		Notes: []string{"Each day's rank correlation of score and label. ICIR is not annualised, and t-values allow for labels that overlap."},
		Charts: []report.Chart{
			report.Lines{Title: "Cumulative RankIC", Dates: dates, Series: one("RankIC", cumulative(ics)), Format: ratio, Filled: true},
			report.Lines{Title: "Daily RankIC", Dates: dates, Format: icFormat, Series: []report.Series{
				{Name: "Daily", Values: ics}, {Name: "3-month mean", Values: rolling(dates, ics)}}},
			report.Histogram{Title: "Share of days, by RankIC", Series: one("RankIC", ics), Format: share},
			byMonth(dates, ics),
		},
	}
}

func (r *Result) groupSection() report.Section {
	t := r.track
	table := report.NewTable("", report.Col("group", report.Text), report.Col("return", gain), report.Col("Sharpe", ratio), report.Col("drawdown", share),
		report.Col("excess", gain), report.Col("excess Sharpe", ratio), report.Col("excess drawdown", share), report.Col("turnover", share))
	var curves []report.Series
	for g, group := range r.Groups {
		own, excess := group.Return, group.Excess
		table.Add(group.Group, own.Annual, own.Sharpe, own.MaxDrawdown, excess.Annual, excess.Sharpe, excess.MaxDrawdown, group.Turnover)
		curves = append(curves, report.Series{Name: fmt.Sprint("G", group.Group), Values: curve(t.groupExcess(g), t.sleeves)})
	}
	table.Add("long-short", r.LongShort.Annual, r.LongShort.Sharpe, r.LongShort.MaxDrawdown)
	return report.Section{
		Title: "Groups", Tables: []report.Table{table},
		Notes: []string{"Group 1 has the highest scores. Returns are a year's, excess is over all measured stocks, and turnover is one way, a rebalance."},
		Charts: []report.Chart{
			groupBars("Excess return a year, by group", r.Part),
			report.Lines{Title: "Cumulative excess return of each group", Dates: t.dates, Series: curves, Format: gain, Ramp: true},
			report.Lines{Title: "Cumulative excess return at the top", Dates: t.dates, Format: gain, Series: []report.Series{
				{Name: "Top group", Values: curve(t.topExcess(), t.sleeves)}, {Name: "Top 5%", Values: curve(t.top5Excess(), t.sleeves)}}},
			report.Lines{Title: "Cumulative long-short return", Dates: t.dates, Format: gain, Filled: true, Series: one("Long-short", curve(t.longShort(), t.sleeves))},
		},
	}
}

func (r *Result) yearSection() report.Section {
	names := mapped(r.Years, func(p Part) string { return p.Name })
	return report.Section{
		Title: "Years", Tables: []report.Table{statsTable("", "year", append(slices.Clone(r.Years), r.called("all")))},
		Charts: []report.Chart{
			report.Bars{Title: "RankIC", Categories: names, Format: icFormat, Series: one("RankIC", mapped(r.Years, func(p Part) float64 { return p.RankIC }))},
			report.Bars{Title: "Excess return a year", Categories: names, Format: gain, Series: []report.Series{
				{Name: "Top group", Values: mapped(r.Years, func(p Part) float64 { return p.Excess.Annual })},
				{Name: "Top 5%", Values: mapped(r.Years, func(p Part) float64 { return p.Top5 })}}},
		},
	}
}

func (r *Result) rowSection() report.Section {
	table := report.NewTable("", report.Col("rows", report.Count), report.Col("outcome", report.Text), report.Col("why", report.Text))
	table.Add(r.Rows.Given, "given")
	for _, count := range r.Rows.LeftOut {
		table.Add(count.Rows, count.Reason, count.Detail)
	}
	table.Add(r.Rows.Used, "used")
	section := report.Section{Title: "Rows", Tables: []report.Table{table}}
	if r.Rows.Unscored > 0 {
		section.Notes = []string{fmt.Sprintf("The universe has %s more stock-days, which have no score.", report.Count.Of(float64(r.Rows.Unscored)))}
	}
	return section
}

func (p Part) called(name string) Part {
	p.Name = name
	return p
}

func statsTable(title, heading string, parts []Part) report.Table {
	table := report.NewTable(title, report.Col(heading, report.Text), report.Col("days", report.Count), report.Col("stocks", report.Count),
		report.Col("RankIC", icFormat), report.Col("ICIR", ratio), report.Col("t", ratio), report.Col("wins", report.Percent(0)),
		report.Col("top 5%", gain), report.Col("top excess", gain), report.Col("its Sharpe", ratio), report.Col("its drawdown", share),
		report.Col("long-short", gain), report.Col("turnover", report.Percent(0)))
	for _, p := range parts {
		table.Add(p.Name, p.Days, p.Stocks, p.RankIC, p.ICIR, p.T, p.WinRate, p.Top5, p.Excess.Annual, p.Excess.Sharpe, p.Excess.MaxDrawdown, p.LongShort.Annual, p.Turnover)
	}
	return table
}

func groupBars(title string, parts ...Part) report.Bars {
	return report.Bars{
		Title: title, Format: gain, Categories: mapped(parts[0].Groups, func(g Group) string { return strconv.Itoa(g.Group) }),
		Series: mapped(parts, func(p Part) report.Series {
			return report.Series{Name: p.Name, Values: mapped(p.Groups, func(g Group) float64 { return g.Excess.Annual })}
		}),
	}
}

func byMonth(dates market.Calendar, ics []float64) report.HeatMap {
	heat := report.HeatMap{Title: "Mean RankIC by month", Format: report.Percent(0)}
	for month := time.January; month <= time.December; month++ {
		heat.Columns = append(heat.Columns, month.String()[:3])
	}
	for year := dates[0].UTC().Year(); year <= dates[len(dates)-1].UTC().Year(); year++ {
		var means []float64
		for month := time.January; month <= time.December; month++ {
			start := market.NewDate(year, month, 1)
			means = append(means, meanBetween(dates, ics, start, start.MonthEnd()))
		}
		heat.Rows, heat.Values = append(heat.Rows, strconv.Itoa(year)), append(heat.Values, means)
	}
	return heat
}

func one(name string, values []float64) []report.Series {
	return []report.Series{{Name: name, Values: values}}
}

func cumulative(x []float64) []float64 {
	sum := 0.0
	return mapped(x, func(value float64) float64 {
		if !math.IsNaN(value) {
			sum += value
		}
		return sum
	})
}

func rolling(dates market.Calendar, x []float64) []float64 {
	return mapped(dates, func(date market.Date) float64 { return meanBetween(dates, x, date-rollingDays+1, date) })
}

func meanBetween(dates market.Calendar, x []float64, from, to market.Date) float64 {
	return crosssection.Mean(x[len(dates.Between(0, from-1)):len(dates.Between(0, to))])
}
