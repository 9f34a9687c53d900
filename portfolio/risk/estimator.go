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
// window is how many daily regressions a model rests on, and leastDays the fewest where the history is shorter.
// A regression's exposures may be dated a month before its day.
const window, leastDays = 252, 20

// Lookback returns how many trading days a model may read, its own included.
func Lookback() int { return window + market.LongestMonth + styles.Set{}.Describe().Lookback }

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
	sections    sections
	regressions map[market.Date]*regression
}

// On returns the model of some stocks, in symbol order, at a day's close. They need not have traded on it.
func (e *Estimator) On(p *panel.Panel, day market.Date, symbols []market.Symbol) (*Model, error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if _, err := p.DaysWithin(day, window+market.LongestMonth, 1); err != nil {
		return nil, err
	}
	days, dates := regressedDays(p, day)
	if len(days) < leastDays {
		return nil, panel.Incomplete("too little history for a risk model on %s: it needs daily bars on %d trading days after the end of a month, and has %d; import earlier ones",
			day, leastDays, len(days))
	}
	exposed := slices.Compact(append(slices.Clone(dates), styleDate(p, day, dates[len(dates)-1])))
	e.sections.keep(exposed, day)
	sections, err := e.sections.on(p, exposed)
	if err != nil {
		return nil, err
	}
	history := make([]*regression, len(days))
	parallel.Do(len(days), func(d int) { history[d] = e.regressions[days[d]].renewed(p, days[d], e.sections.byDate[dates[d]]) })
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

// regressedDays returns the days of a model's regressions, and the date of each one's exposures: the end of the month
// before, which a history's first month lacks.
func regressedDays(p *panel.Panel, day market.Date) (days, dates market.Calendar) {
	for _, regressed := range p.Calendar().UpTo(day, window) {
		if before := p.Calendar().UpTo(regressed.MonthStart()-1, 1); len(before) == 1 && len(p.Bars(before[0]).Symbols) > 0 {
			days, dates = append(days, regressed), append(dates, before[0])
		}
	}
	return days, dates
}

// Prepare works out the exposures at the month ends between two dates that the panel has bars for, unless it has the
// first of them. They share most of the work, as do those that the first model looks back on.
// Each rests only on its own past, so no model changes.
func (e *Estimator) Prepare(p *panel.Panel, from, to market.Date) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	var ends market.Calendar
	for _, later := range p.Calendar().Between(from, to) {
		if len(p.Bars(later).Symbols) > 0 && p.Calendar().EndsMonth(later) {
			ends = append(ends, later)
		}
	}
	if len(ends) == 0 || e.sections.byDate[ends[0]] != nil {
		return
	}
	_, past := regressedDays(p, from)
	_, _ = e.sections.on(p, append(slices.Compact(past), ends...)) // On meets the same error, if it needs that date
}

// styleDate returns the date of a day's styles. They move slowly and cost a second to compute, so those of a month's
// last close hold until the next, unless a desk has supplied later ones.
func styleDate(p *panel.Panel, day, lastMonthEnd market.Date) market.Date {
	for since := lastMonthEnd + 1; since <= day; since++ {
		if p.Day(dataset.Exposures, since).Len() > 0 {
			return day
		}
	}
	if p.Calendar().EndsMonth(day) {
		return day
	}
	return lastMonthEnd
}
