package evaluate

import (
	"math"
	"strconv"

	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/research/returns"
)

// track is one column of scores on one kind of sample, over the days on which it could be measured.
type track struct {
	dates     []market.Date
	held      []holding
	measures  []*measure
	turnovers []turnover
	sleeves   int
	perYear   float64 // holdings, end to end
}

func (e *evaluation) track(of func(*day) *measure) track {
	t := track{perYear: market.DaysAYear / float64(e.label.Horizon)}
	if e.label.Monthly {
		t.perYear = 12
	}
	for _, d := range e.days {
		if m := of(d); m != nil {
			t.dates, t.held, t.measures = append(t.dates, d.date), append(t.held, d.held), append(t.measures, m)
		}
	}
	if len(t.dates) > 0 {
		t.sleeves = sleevesOf(t.held)
		earlier := append(make([]*measure, t.sleeves), t.measures...)
		for i, m := range t.measures {
			t.turnovers = append(t.turnovers, m.turnoverSince(earlier[i]))
		}
	}
	return t
}

func (t track) each(value func(*measure) float64) []float64 { return mapped(t.measures, value) }

func (t track) ics() []float64 { return t.each(func(m *measure) float64 { return m.ic }) }

func (t track) topExcess() []float64 {
	return t.each(func(m *measure) float64 { return m.groups[m.top] - m.mean })
}

func (t track) top5Excess() []float64 {
	return t.each(func(m *measure) float64 { return m.top5 - m.mean })
}

func (t track) longShort() []float64 {
	return t.each(func(m *measure) float64 { return m.groups[m.top] - m.groups[len(m.groups)-1] })
}

func (t track) groupExcess(g int) []float64 {
	return t.each(func(m *measure) float64 { return m.groups[g] - m.mean })
}

func (t track) groupTurnover(g int) []float64 {
	return mapped(t.turnovers, func(day turnover) float64 { return day.groups[g] })
}

func (t track) performance(periodic []float64) Performance {
	return Performance{
		Annual: crosssection.Mean(periodic) * t.perYear, Sharpe: returns.Summarise(periodic, t.perYear).Sharpe,
		MaxDrawdown: meanDrawdown(periodic, t.sleeves),
	}
}

func (t track) stats() Stats {
	slopes, ts := t.each(func(m *measure) float64 { return m.slope }), t.each(func(m *measure) float64 { return math.Abs(m.slopesT) })
	return Stats{
		IC:        icOf(t.ics(), t.held),
		Stocks:    crosssection.Mean(t.each(func(m *measure) float64 { return float64(m.stocks) })),
		Top5:      crosssection.Mean(t.top5Excess()) * t.perYear,
		Top:       t.performance(t.each(func(m *measure) float64 { return m.groups[m.top] })),
		Excess:    t.performance(t.topExcess()),
		LongShort: t.performance(t.longShort()),
		Turnover:  crosssection.Mean(mapped(t.turnovers, func(day turnover) float64 { return day.top })),
		Regression: Regression{
			FactorReturn: crosssection.Mean(slopes), T: tValue(slopes, t.held), MeanAbsT: crosssection.Mean(ts), AboveTwo: shareAbove(ts, 2),
		},
	}
}

func (t track) part(name string) Part {
	part := Part{Stats: t.stats(), Name: name, track: t}
	for g := range t.measures[0].groups {
		part.Groups = append(part.Groups, Group{
			Group: g + 1, Return: t.performance(t.each(func(m *measure) float64 { return m.groups[g] })), Excess: t.performance(t.groupExcess(g)),
			Turnover: crosssection.Mean(t.groupTurnover(g)),
		})
	}
	for _, y := range returns.Years(t.dates) {
		year := t
		year.dates, year.held, year.measures, year.turnovers = t.dates[y.From:y.To], t.held[y.From:y.To], t.measures[y.From:y.To], t.turnovers[y.From:y.To]
		part.Years = append(part.Years, Part{Stats: year.stats(), Name: strconv.Itoa(y.Year)})
	}
	return part
}

func icOf(ics []float64, held []holding) IC {
	ic := IC{RankIC: crosssection.Mean(ics), ICIR: math.NaN(), T: tValue(ics, held), WinRate: shareAbove(ics, 0)}
	if _, deviation := crosssection.MeanDeviation(ics); deviation > 0 {
		ic.ICIR = ic.RankIC / deviation
	}
	for _, value := range ics {
		if !math.IsNaN(value) {
			ic.Days++
		}
	}
	return ic
}

// shareAbove returns the share of the values that exceed a level, NaNs passed over.
func shareAbove(x []float64, level float64) float64 {
	var above, all float64
	for _, value := range x {
		if !math.IsNaN(value) {
			all++
		}
		if value > level {
			above++
		}
	}
	return above / all
}

func mapped[From, To any](items []From, value func(From) To) []To {
	values := make([]To, len(items))
	for i, item := range items {
		values[i] = value(item)
	}
	return values
}
