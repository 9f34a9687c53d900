package study

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/dailyalpha/dailyalpha/research/report"
)

// shownFeatures is how many importances a table and a chart hold. The JSON has all.
const shownFeatures = 10

func (m Model) spreads() report.Section {
	table := report.NewTable("", report.Col("", report.Text), report.Col("Mean of seeds", ratio), report.Col("5%", ratio), report.Col("95%", ratio))
	for _, source := range m.Sources {
		table.Columns = append(table.Columns, report.Col(fmt.Sprintf("± %s (%d)", titleOf(source.Name), source.Draws), ratio))
	}
	for _, metric := range metrics {
		seeds := m.Sources[0].Metrics[metric.key]
		values, row := []float64{seeds.Mean, seeds.Low, seeds.High}, []any{metric.title}
		for _, source := range m.Sources {
			values = append(values, source.Metrics[metric.key].Deviation)
		}
		for _, value := range values {
			row = append(row, report.Figure{Value: value, Format: metric.format})
		}
		table.Add(row...)
	}
	section := report.Section{Title: m.Name, Tables: []report.Table{table}}
	section.Notes = []string{fmt.Sprintf("Tested against %s on %d days, %s to %s.", m.Label, m.Days, m.From, m.To)}
	for _, v := range m.Versions {
		section.Notes = append(section.Notes, fmt.Sprintf("The version from %s learnt from %s to %s.", v.FirstDate, v.TrainingFrom, v.TrainingTo))
	}
	return section
}

// histograms draws the test dates apart, as their spread would squeeze the others into one bin.
func (m Model) histograms() report.Section {
	section := report.Section{Title: m.Name + ": distributions", PageOnly: true}
	for _, metric := range metrics {
		if !slices.Contains([]string{"accuracy", "auc", "mean_abs_t", "factor_return", "rank_ic", "top_excess", "long_short"}, metric.key) {
			continue
		}
		for _, shown := range [][]Source{m.Sources[:3], {m.Sources[3], m.Control.Source}} {
			chart := report.Histogram{Title: metric.title, Format: metric.format}
			for _, source := range shown {
				chart.Series = append(chart.Series, report.Series{Name: titleOf(source.Name), Values: source.Metrics[metric.key].Values})
			}
			section.Charts = append(section.Charts, chart)
		}
	}
	return section
}

func (m Model) importance() report.Section {
	table := report.NewTable("", report.Col("Feature", report.Text), report.Col("Set", report.Text), report.Col("RankIC lost", percent))
	bars := report.Bars{Title: "RankIC lost when a feature is shuffled", Format: percent, Horizontal: true, Series: []report.Series{{Name: m.Name}}}
	for _, f := range m.Importance[:min(shownFeatures, len(m.Importance))] {
		table.Add(f.Feature, f.Set, f.RankICLost)
		bars.Categories, bars.Series[0].Values = append(bars.Categories, f.Feature), append(bars.Series[0].Values, f.RankICLost)
	}
	return report.Section{Title: m.Name + ": the most important features", Tables: []report.Table{table}, Charts: []report.Chart{bars}}
}

func (m Model) ensemble() []report.Section {
	if len(m.Ensemble.Sizes) == 0 {
		return nil
	}
	table := report.NewTable("", report.Col("Seeds", report.Count), report.Col("Mean RankIC", percent), report.Col("±", percent), report.Col("Usual gap from all seeds", percent))
	bars := report.Bars{Title: "Usual gap from the RankIC of all seeds, by the ensemble's size", Format: report.Percent(3), Series: []report.Series{{Name: m.Name}}}
	for _, size := range m.Ensemble.Sizes {
		table.Add(size.Seeds, size.Mean, size.Deviation, size.Gap)
		bars.Categories, bars.Series[0].Values = append(bars.Categories, strconv.Itoa(size.Seeds)), append(bars.Series[0].Values, size.Gap)
	}
	return []report.Section{{Title: m.Name + ": ensembles", Tables: []report.Table{table}, Charts: []report.Chart{bars}}}
}
