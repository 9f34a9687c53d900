package risk

import (
	"slices"
	"sync"

	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/features/styles"
	"github.com/dailyalpha/dailyalpha/internal/parallel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// In trading days.
const (
	// window is how many daily regressions a model rests on, and leastDays the fewest where the history is shorter.
	window, leastDays = 252, 20
	// longestMonth is how far before its day a regression's exposures may be dated.
	longestMonth = 23
)

// Lookback returns how many trading days a model may read, its own included.
func Lookback() int { return window + longestMonth + styles.Set{}.Describe().Lookback }

// Inputs returns the datasets that it reads.
func Inputs() []*dataset.Schema {
	inputs := slices.Clone(styles.Set{}.Describe().Inputs)
	for _, schema := range []*dataset.Schema{dataset.DailyBars, dataset.Industries, dataset.Securities, dataset.ShareCounts} {
		if !slices.Contains(inputs, schema) {
			inputs = append(inputs, schema)
		}
	}
	return inputs
}

// Estimator makes models, and keeps the exposures and regressions of the last for the next. It notices when their data
// has been corrected. The zero value is ready, and may be shared between goroutines.
type Estimator struct {
	mutex       sync.Mutex
	sections    map[market.Date]*section
	regressions map[market.Date]*regression
}

// On returns the model of some stocks, in symbol order, at a day's close. They need not have traded on it.
func (e *Estimator) On(p *panel.Panel, day market.Date, symbols []market.Symbol) (*Model, error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if _, err := p.DaysWithin(day, window+longestMonth, 1); err != nil {
		return nil, err
	}
	// A day is regressed on the exposures at the end of the month before, which a history's first month lacks.
	var days, dates market.Calendar
	for _, regressed := range p.Calendar().UpTo(day, window) {
		if before := p.Calendar().UpTo(regressed.MonthStart()-1, 1); len(before) == 1 && len(p.Bars(before[0]).Symbols) > 0 {
			days, dates = append(days, regressed), append(dates, before[0])
		}
	}
	if len(days) < leastDays {
		return nil, panel.Incomplete("too little history for a risk model on %s: it needs daily bars on %d trading days after the end of a month, and has %d; import earlier ones",
			day, leastDays, len(days))
	}
	sections, err := e.sectionsOn(p, slices.Compact(append(slices.Clone(dates), styleDate(p, day, dates[len(dates)-1]))))
	if err != nil {
		return nil, err
	}
	history := make([]*regression, len(days))
	parallel.Do(len(days), func(d int) { history[d] = e.regressions[days[d]].renewed(p, days[d], e.sections[dates[d]]) })
	e.regressions = map[market.Date]*regression{}
	for d, regressed := range days {
		e.regressions[regressed] = history[d]
	}

	m := expose(p, day, symbols, sections)
	m.Covariance = covariance(m.Industries, m.Styles, history)
	m.Specific = specificVariances(m, sections[len(sections)-1], history)
	if len(days) < window {
		m.Caveats = append(m.Caveats, "the risk model rests on less than a year of returns")
	}
	return m, nil
}

// styleDate returns the date of a day's styles. They move slowly and cost a second to compute, so those of a month's
// last close hold until the next, unless a desk has supplied later ones.
func styleDate(p *panel.Panel, day, lastMonthEnd market.Date) market.Date {
	for since := lastMonthEnd + 1; since <= day; since++ {
		if p.Day(dataset.Exposures, since).Len() > 0 {
			return day
		}
	}
	if p.Calendar().NextOpen(day) > day.MonthEnd() {
		return day
	}
	return lastMonthEnd
}

// sectionsOn returns the section of each date, and forgets the others.
func (e *Estimator) sectionsOn(p *panel.Panel, dates market.Calendar) ([]*section, error) {
	sections := make([]*section, len(dates))
	for i, date := range dates {
		digest := sectionDigest(p, date)
		if sections[i] = e.sections[date]; sections[i] == nil || sections[i].digest != digest {
			fresh, err := newSection(p, date, digest)
			if err != nil {
				return nil, err
			}
			sections[i] = fresh
		}
	}
	e.sections = map[market.Date]*section{}
	for _, s := range sections {
		e.sections[s.date] = s
	}
	return sections, nil
}
