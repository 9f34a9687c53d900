package study

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/dailyalpha/dailyalpha/research/report"
)

var (
	percent = report.Percent(2)
	ratio   = report.Fixed(2)
	fine    = report.Fixed(4)
)

// Report describes the result for a reader: the models side by side, and then each alone.
func (r *Result) Report() report.Report {
	described := report.Report{Subtitle: "Seeds: " + strconv.Itoa(r.Seeds) + ". Out of sample, before costs"}
	described.Sections = []report.Section{r.overview(), r.control(), r.firstSeeds()}
	var names []string
	var notes report.SharedNotes
	for _, m := range r.Models {
		names = append(names, m.Name)
		notes.Add(m.Name, m.Notes)
		described.Figures = append(described.Figures, report.Figure{Name: "RankIC of " + m.Name, Value: m.rankIC(0).Mean, Format: percent})
		described.Sections = append(append(described.Sections, m.spreads(), m.histograms(), m.importance()), m.ensemble()...)
	}
	described.Title, described.Notes = "Study of "+strings.Join(names, ", "), notes.Lines()
	return described
}

func (m Model) rankIC(source int) Spread { return m.Sources[source].Metrics["rank_ic"] }

func (r *Result) overview() report.Section {
	table := report.NewTable("", report.Col("Model", report.Text), report.Col("Mean", percent))
	bars := report.Bars{Title: "Deviation of RankIC, by what is drawn again", Format: percent}
	for _, source := range sources {
		table.Columns = append(table.Columns, report.Col("± "+titleOf(source), percent))
		bars.Categories = append(bars.Categories, titleOf(source))
	}
	table.Columns = append(table.Columns, report.Col("Seeds averaged", percent), report.Col("Seeds needed", report.Count))
	seeds := report.Histogram{Title: "Share of seeds, by RankIC", Format: percent}
	for _, m := range r.Models {
		row, deviations := []any{m.Name, m.rankIC(0).Mean}, []float64{}
		for i := range m.Sources {
			row, deviations = append(row, m.rankIC(i).Deviation), append(deviations, m.rankIC(i).Deviation)
		}
		table.Add(append(row, m.Ensemble.RankIC, m.Ensemble.needed())...)
		bars.Series = append(bars.Series, report.Series{Name: m.Name, Values: deviations})
		seeds.Series = append(seeds.Series, report.Series{Name: m.Name, Values: m.rankIC(0).Values})
	}
	return report.Section{
		Title: "RankIC, and how far chance moves it", Tables: []report.Table{table}, Charts: []report.Chart{seeds, bars},
		Notes: []string{fmt.Sprintf("± is a standard deviation. The seeds needed usually come within %s of the RankIC of all seeds averaged.", percent.Of(tolerance))},
	}
}

func (e Ensemble) needed() string {
	switch {
	case len(e.Sizes) == 0:
		return fmt.Sprintf("study %d or more", fewestSeeds)
	case e.Needed == 0:
		return fmt.Sprintf("over %d", e.Sizes[len(e.Sizes)-1].Seeds)
	}
	return strconv.Itoa(e.Needed)
}

func (r *Result) control() report.Section {
	table := report.NewTable("", report.Col("Model", report.Text), report.Col("Fits", report.Count), report.Col("Mean RankIC", percent),
		report.Col("Standard error", percent), report.Col("AUC", fine), report.Col("The mean is", report.Text))
	for _, m := range r.Models {
		table.Add(m.Name, m.Control.Draws, m.Control.RankIC, m.Control.StandardError, m.Control.Metrics["auc"].Mean, m.Control.verdict())
	}
	return report.Section{Title: "Fits to shuffled labels", Tables: []report.Table{table}}
}

func (r *Result) firstSeeds() report.Section {
	name := report.Col("Model", report.Text)
	classes := report.NewTable("Telling the top 30% from the bottom 30%", name, report.Col("Accuracy", percent),
		report.Col("Precision", percent), report.Col("Recall", percent), report.Col("F1", fine), report.Col("AUC", fine))
	errors := report.NewTable("Errors from the target", name, report.Col("Explained variance", fine), report.Col("MAE", fine),
		report.Col("MSE", fine), report.Col("Log MSE", fine), report.Col("Median error", fine), report.Col("R²", fine))
	for _, m := range r.Models {
		c, e := m.Classes, m.Errors
		classes.Add(m.Name, c.Accuracy, c.Precision, c.Recall, c.F1, c.AUC)
		errors.Add(m.Name, e.ExplainedVariance, e.MAE, e.MSE, e.LogMSE, e.MedianError, e.R2)
	}
	return report.Section{Title: "The first seed", Tables: []report.Table{classes, errors}}
}
