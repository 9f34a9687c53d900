package evaluate

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/features/styles"
	"github.com/dailyalpha/dailyalpha/market/run"
)

// styleDays is how many calendar days a day's styles serve for. They move slowly, and are most of an evaluation's work.
const styleDays = 7

// exposures are the styles of a universe.
type exposures struct {
	styles.Day
	of features.Universe
}

// over returns the styles of another universe's stocks. One that this universe lacks has the mean, 0.
func (x exposures) over(u features.Universe) [][]float64 {
	columns := make([][]float64, len(x.Columns))
	for c := range columns {
		columns[c] = make([]float64, len(u.Symbols))
	}
	row := 0
	for place, symbol := range u.Symbols {
		if panel.Seek(x.of.Symbols, &row, symbol) {
			for c, column := range x.Columns {
				columns[c][place] = column[row]
			}
		}
	}
	return columns
}

// exposures returns the latest styles for each universe, which are empty unless they are asked for and the bars are whole.
func (e *evaluation) exposures(p *panel.Panel, universes []features.Universe) ([]exposures, error) {
	all := make([]exposures, len(universes))
	if !e.Styles {
		return all, nil
	}
	var weekly []features.Universe
	latest := make([]int, len(universes))
	for i, u := range universes {
		if i == 0 || u.Date >= weekly[len(weekly)-1].Date+styleDays {
			weekly = append(weekly, u)
		}
		latest[i] = len(weekly) - 1
	}
	days, err := styles.On(p, weekly)
	if errors.Is(err, panel.ErrHistory) {
		detail := fmt.Sprintf("no styles from %s to %s: %v", universes[0].Date, universes[len(universes)-1].Date, err)
		e.caveats.Note([]run.Degradation{{Reason: run.BrokenHistory, Detail: detail}})
		return all, nil
	} else if err != nil {
		return nil, err
	}
	for i, day := range days { // the result names the absent styles, and a history is shortest at its start
		e.caveats.Note(slices.DeleteFunc(day.Degraded, func(d run.Degradation) bool {
			return d.Reason == run.AbsentInput || d.Reason == run.ShortHistory && (i > 0 || len(e.days) > 0)
		}))
	}
	for i, week := range latest {
		all[i] = exposures{days[week], weekly[week]}
	}
	return all, nil
}

func (s *section) measureStyles(v view, exposures styles.Day) {
	s.day.styles = map[string]styleDay{}
	whole := s.day.whole
	for c, name := range exposures.Names {
		column, sum := features.Pick(exposures.Columns[c], s.used), 0.0
		for place, group := range whole.groupOf {
			if int(group) == whole.top {
				sum += column[place]
			}
		}
		s.day.styles[name] = styleDay{correlation(v.ranks, ranked(column)), sum/float64(whole.sizes[whole.top]) - crosssection.Mean(column)}
	}
}
