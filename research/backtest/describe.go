package backtest

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/dailyalpha/dailyalpha/portfolio"
	"github.com/dailyalpha/dailyalpha/research/report"
	"github.com/dailyalpha/dailyalpha/research/returns"
)

var (
	gain    = report.SignedPercent(1)
	percent = report.Percent(1)
	fine    = report.Percent(2)
	ratio   = report.Fixed(2)
)

// Report describes the result for a reader: one run in full, or several side by side and then each in full on the page only.
func (r *Result) Report() report.Report {
	page := report.Report{
		Title: "Backtest of " + r.Scores, Notes: slices.Clone(r.Notes),
		Subtitle: fmt.Sprintf("%s to %s, from %s yuan, after costs", r.From, r.To, report.Count.Of(r.Capital)),
	}
	for _, count := range r.LeftOut {
		page.Notes = append(page.Notes, fmt.Sprintf("left out %d rows of scores, %s: %s", count.Rows, count.Reason, count.Detail))
	}
	if len(r.Runs) == 1 {
		run := r.Runs[0]
		page.Subtitle, page.Figures = run.Name+", "+page.Subtitle, run.figures()
		page.Notes, page.Sections = append(page.Notes, run.firstNotes()...), run.sections(r.Dates)
		return page
	}
	page.Sections = r.comparison()
	for _, run := range r.Runs {
		whole := report.Section{Title: run.Name, Notes: run.firstNotes(), PageOnly: true}
		for _, part := range run.sections(r.Dates) {
			whole.Tables, whole.Charts = append(whole.Tables, part.Tables...), append(whole.Charts, part.Charts...)
		}
		page.Sections = append(page.Sections, whole)
	}
	return page
}

// firstNotes leaves the rare conflicts between limits, of which there may be dozens, to the JSON.
func (r Run) firstNotes() []string {
	const shown = 8
	if len(r.Notes) <= shown {
		return r.Notes
	}
	return append(r.Notes[:shown:shown], fmt.Sprintf("%d rarer notes are in --json", len(r.Notes)-shown))
}

// yardstick returns the benchmark of the headline figures: the first that the workspace has the data for.
func (r Run) yardstick() (name string, of func(Period) Excess, daily []float64) {
	switch {
	case !math.IsNaN(r.OverMembers.Total):
		return "members", func(p Period) Excess { return p.OverMembers }, r.Daily.Members
	case !math.IsNaN(r.OverIndex.Total):
		return "index", func(p Period) Excess { return p.OverIndex }, r.Daily.Index
	}
	return "universe", func(p Period) Excess { return p.OverUniverse }, r.Daily.Universe
}

func (r *Result) comparison() []report.Section {
	whole := report.NewTable("", report.Col("run", report.Text), report.Col("return", gain), report.Col("drawdown", percent),
		report.Col("over index", gain), report.Col("against", report.Text), report.Col("excess", gain), report.Col("TE", percent), report.Col("predicted", percent),
		report.Col("IR", ratio), report.Col("excess drawdown", percent), report.Col("turnover", report.Fixed(1)), report.Col("costs", percent))
	byYear := report.NewTable("", report.Col("run", report.Text))
	for _, year := range r.Runs[0].Years {
		byYear.Columns = append(byYear.Columns, report.Col(strconv.Itoa(year.Year), gain))
	}
	trading := report.NewTable("", slices.Concat([]report.Column{report.Col("run", report.Text)}, blockedColumns(), []report.Column{
		report.Col("rebalances", report.Count), report.Col("relaxed", report.Count), report.Col("frozen", report.Count),
	})...)
	curves := report.Lines{Title: "Cumulative excess", Dates: r.Dates, Format: gain, Wide: true}
	annual := report.Bars{Title: "Excess a year, and what trading cost", Format: gain, Horizontal: true, Wide: true, Series: []report.Series{{Name: "excess"}, {Name: "costs"}}}
	var shared report.SharedNotes
	for _, run := range r.Runs {
		shared.Add(run.Name, run.firstNotes())
		against, of, daily := run.yardstick()
		e := of(run.Period)
		whole.Add(run.Name, run.Returns.Annual, run.Returns.MaxDrawdown, run.OverIndex.Annual, against, e.Annual, e.TrackingError,
			run.PredictedTrackingError, e.InformationRatio, e.MaxDrawdown, run.Turnover, run.CostRate)
		row := []any{run.Name}
		for _, year := range run.Years {
			row = append(row, of(year).Total)
		}
		byYear.Add(row...)
		relaxed, frozen := run.relaxedRebalances()
		trading.Add(slices.Concat([]any{run.Name}, run.blockedCells(), []any{len(run.Rebalances), relaxed, frozen})...)
		curves.Series = append(curves.Series, report.Series{Name: run.Name, Values: returns.Cumulative(difference(run.Daily.Return, daily))})
		annual.Categories = append(annual.Categories, run.Name)
		annual.Series[0].Values, annual.Series[1].Values = append(annual.Series[0].Values, e.Annual), append(annual.Series[1].Values, run.CostRate)
	}
	sections := []report.Section{
		{Title: "Runs", Tables: []report.Table{whole}, Charts: []report.Chart{curves, annual}, Notes: []string{yearlyNote, benchmarksNote}},
		{Title: "Excess by year", Tables: []report.Table{byYear}},
		{Title: "Blocked orders, and rebalances with a relaxed limit", Tables: []report.Table{trading}},
	}
	if notes := shared.Lines(); notes != nil {
		sections = append(sections, report.Section{Title: "Notes", Notes: notes})
	}
	return sections
}

const (
	yearlyNote     = "Returns, excess, tracking error (TE), turnover (purchases plus sales, in equities) and costs are for a year. IR is the information ratio."
	benchmarksNote = "The index leaves out dividends. Its members at their weights, and the universe at equal weights, include them."
)

func blockedColumns() []report.Column {
	columns := []report.Column{report.Col("orders", report.Count)}
	for _, reason := range Reasons {
		columns = append(columns, report.Col(string(reason), report.Count))
	}
	return append(columns, report.Col("value unfilled", percent))
}

func (p Period) blockedCells() []any {
	cells, unfilled := []any{p.Orders}, 0.0
	for _, reason := range Reasons {
		cells, unfilled = append(cells, p.Blocked[reason].Orders), unfilled+float64(p.Blocked[reason].Value)
	}
	return append(cells, unfilled/float64(p.OrderedValue))
}

// relaxedRebalances counts those that widened a limit, and those that only left frozen stocks outside theirs.
func (r Run) relaxedRebalances() (relaxed, frozen int) {
	for _, rebalance := range r.Rebalances {
		if slices.ContainsFunc(rebalance.Relaxed, func(one portfolio.Relaxation) bool { return one.Limit != portfolio.FrozenStock }) {
			relaxed++
		} else if len(rebalance.Relaxed) > 0 {
			frozen++
		}
	}
	return relaxed, frozen
}
