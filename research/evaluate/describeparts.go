package evaluate

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/research/report"
)

// rollingStyles is how many styles get a line over time: those with which the scores correlate most.
const rollingStyles = 6

// Each of these returns no section if its subject was not measured.

func (r *Result) decaySection() []report.Section {
	if len(r.Decay) == 0 {
		return nil
	}
	table := report.NewTable("", report.Col("horizon", report.Text), report.Col("days", report.Count), report.Col("RankIC", icFormat),
		report.Col("ICIR", ratio), report.Col("t", ratio), report.Col("wins", report.Percent(0)))
	for _, h := range r.Decay {
		table.Add(h.Horizon, h.Days, h.RankIC, h.ICIR, h.T, h.WinRate)
	}
	names := mapped(r.Decay, func(h Horizon) string { return strconv.Itoa(h.Horizon) })
	return []report.Section{{
		Title: "Decay", Tables: []report.Table{table},
		Notes: []string{"Against the plain return from the next day's VWAP, over so many trading days."},
		Charts: []report.Chart{
			report.Bars{Title: "RankIC by horizon", Categories: names, Format: icFormat, Series: one("RankIC", mapped(r.Decay, func(h Horizon) float64 { return h.RankIC }))},
			report.Bars{Title: "ICIR by horizon", Categories: names, Format: ratio, Series: one("ICIR", mapped(r.Decay, func(h Horizon) float64 { return h.ICIR }))},
		},
	}}
}

func (r *Result) universeSections() []report.Section {
	if len(r.Universes) == 0 {
		return nil
	}
	parts := append([]Part{r.called("all")}, r.Universes...)
	return []report.Section{
		r.comparison("Universes", "universe", "Ranks, groups and excess returns are taken among each index's members as of the day.", parts),
		{Title: "Universes by year", PageOnly: true, Tables: mapped(r.Universes, func(p Part) report.Table { return statsTable(p.Name, "year", p.Years) })},
	}
}

func (r *Result) neutralSection() []report.Section {
	if len(r.Neutralised) == 0 {
		return nil
	}
	return []report.Section{r.comparison("Neutralised", "scores", "The raw scores, and their residuals on what is named.", append([]Part{r.called("raw")}, r.Neutralised...))}
}

// comparison sets parts side by side.
func (r *Result) comparison(title, heading, note string, parts []Part) report.Section {
	years := report.HeatMap{Title: "RankIC by year", Columns: mapped(r.Years, func(p Part) string { return p.Name }), Format: share}
	for _, p := range parts {
		years.Rows, years.Values = append(years.Rows, p.Name), append(years.Values, mapped(years.Columns, func(name string) float64 {
			if i := slices.IndexFunc(p.Years, func(year Part) bool { return year.Name == name }); i >= 0 {
				return p.Years[i].RankIC
			}
			return math.NaN()
		}))
	}
	lines := func(title string, format report.Format, values func(track) []float64) report.Lines {
		return report.Lines{Title: title, Dates: r.track.dates, Format: format, Series: mapped(parts, func(p Part) report.Series {
			return report.Series{Name: p.Name, Values: spread(values(p.track), p.track.dates, r.track.dates)}
		})}
	}
	return report.Section{Title: title, Notes: []string{note}, Tables: []report.Table{statsTable("", heading, parts)}, Charts: []report.Chart{
		lines("Cumulative RankIC", ratio, func(t track) []float64 { return cumulative(t.ics()) }),
		lines("Cumulative excess return of the top group", gain, func(t track) []float64 { return curve(t.topExcess(), t.sleeves) }),
		groupBars("Excess return a year, by group", parts...), years,
	}}
}

// spread lays the values of some dates over all, with NaN on the others.
func spread(values []float64, some, all []market.Date) []float64 {
	return mapped(all, func(date market.Date) float64 {
		if i, found := slices.BinarySearch(some, date); found {
			return values[i]
		}
		return math.NaN()
	})
}

func (r *Result) regressionSection() []report.Section {
	if math.IsNaN(r.Regression.FactorReturn) {
		return nil
	}
	table := report.NewTable("", report.Col("sample", report.Text), report.Col("factor return", report.SignedPercent(2)),
		report.Col("t", ratio), report.Col("mean |t|", ratio), report.Col("|t| > 2", report.Percent(0)))
	for _, p := range slices.Concat([]Part{r.called("all")}, r.Years, r.Universes) {
		table.Add(p.Name, p.Regression.FactorReturn, p.Regression.T, p.Regression.MeanAbsT, p.Regression.AboveTwo)
	}
	return []report.Section{{Title: "Regression test", Tables: []report.Table{table}, Notes: []string{
		"Each day's returns on the z-scored score, industry and size. The factor return is that of one holding."}}}
}

func (r *Result) styleSection() []report.Section {
	if len(r.Styles) == 0 {
		return nil
	}
	table := report.NewTable("", report.Col("style", report.Text), report.Col("correlation", ratio), report.Col("top group's exposure", ratio))
	for _, s := range r.Styles {
		table.Add(s.Name, s.Correlation, s.TopExposure)
	}
	bars := func(title string, value func(Style) float64) report.Bars {
		return report.Bars{Title: title, Categories: mapped(r.Styles, func(s Style) string { return s.Name }), Series: one(title, mapped(r.Styles, value)), Format: ratio, Horizontal: true}
	}
	strongest := slices.SortedStableFunc(slices.Values(r.Styles), func(a, b Style) int { return cmp.Compare(math.Abs(b.Correlation), math.Abs(a.Correlation)) })
	return []report.Section{{
		Title: "Styles", Tables: []report.Table{table}, Notes: []string{"Taken once a week. Correlations are of ranks. Exposures are in deviations from the mean of all measured stocks."},
		Charts: []report.Chart{
			bars("Mean correlation with the score", func(s Style) float64 { return s.Correlation }),
			bars("The top group's exposure", func(s Style) float64 { return s.TopExposure }),
			report.Lines{Title: "The strongest correlations, 3-month mean", Dates: r.track.dates, Format: ratio, Wide: true,
				Series: mapped(strongest[:min(rollingStyles, len(strongest))], func(s Style) report.Series {
					return report.Series{Name: s.Name, Values: rolling(r.track.dates, s.daily)}
				})},
		},
	}}
}

func (r *Result) modelSection() []report.Section {
	if len(r.Models) == 0 {
		return nil
	}
	dates, names := r.track.dates, mapped(r.Models, func(m Model) string { return m.Name })
	section := r.comparison("Models", "model", "Each voter alone, and the rank correlations between them.",
		append(mapped(r.Models, func(m Model) Part { return m.Part }), r.called("vote")))
	table := report.NewTable("", report.Col("model", report.Text), report.Col("mean weight", share))
	heat := report.HeatMap{Title: "Mean correlation", Rows: names, Columns: names, Format: ratio}
	pairs := report.Lines{Title: "Correlation, 3-month mean", Dates: dates, Format: ratio}
	weights := report.Lines{Title: "Vote weights", Dates: dates, Format: share, Wide: true}
	for i, m := range r.Models {
		correlations := mapped(names, func(other string) float64 { return m.Correlations[other] })
		table.Columns = append(table.Columns, report.Col(m.Name, ratio))
		table.Add(append([]any{m.Name, m.Weight}, mapped(correlations, func(value float64) any { return value })...)...)
		heat.Values, weights.Series = append(heat.Values, correlations), append(weights.Series, report.Series{Name: m.Name, Values: m.weights})
		for _, other := range names[i+1:] {
			pairs.Series = append(pairs.Series, report.Series{Name: m.Name + ", " + other, Values: rolling(dates, m.daily[other])})
		}
	}
	if len(names) > 1 {
		section.Tables, section.Charts = append(section.Tables, table), append(section.Charts, heat, pairs, weights)
	}
	return []report.Section{section}
}
