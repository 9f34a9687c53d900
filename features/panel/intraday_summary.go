package panel

import (
	"fmt"
	"maps"
	"slices"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// summary stands in for a day's minute bars.
type summary struct {
	bars     *Intraday
	digest   uint64 // of the minute bars that it was made from
	outdated bool   // more have been applied since
}

// Summarise keeps days of minute bars resampled to steps of so many minutes, at 20 bytes a stock and step.
// The table must have all the checked bars of each day in it, and need not be applied. From then on the summary
// answers for the day, whichever of its minute bars are held or forgotten. Applying another outdates it.
func (p *Panel) Summarise(t *dataset.Table, step int) {
	byDay := map[market.Date][]*dataset.Table{}
	for end, minute := range dataset.Merge(dataset.MinuteBars, t).Slices() {
		day := market.DateOfUnix(end)
		byDay[day] = append(byDay[day], minute)
	}
	for day, minutes := range byDay {
		parts := []uint64{uint64(day.Close().Unix())}
		for _, minute := range minutes {
			parts = append(parts, digestOf(minute))
		}
		p.summaries[day] = &summary{bars: resample(minutes, step, market.SessionMinutes/step, nil).bars, digest: combine(parts)}
	}
}

// IsSummarised reports whether a day has a summary that is not outdated.
func (p *Panel) IsSummarised(day market.Date) bool {
	return p.summaries[day] != nil && !p.summaries[day].outdated
}

// OutdatedSummaries returns the days on which a minute bar was applied after Summarise.
// Reading one is an error until it has been summarised again.
func (p *Panel) OutdatedSummaries() market.Calendar {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.summaries)), p.IsSummarised)
}

// ForgetSummaries drops the summaries of the days for which drop is true.
func (p *Panel) ForgetSummaries(drop func(market.Date) bool) {
	maps.DeleteFunc(p.summaries, func(day market.Date, _ *summary) bool { return drop(day) })
}

func (p *Panel) outdateSummary(day market.Date) {
	if held := p.summaries[day]; held != nil {
		held.outdated = true
	}
}

// summaryOf returns nil where the minute bars themselves answer: a summary would show a preview the whole day.
func (p *Panel) summaryOf(day market.Date) *summary {
	if p.lastMinute(day) < day.Close().Unix() {
		return nil
	}
	return p.summaries[day]
}

func (p *Panel) digestMinutes(day market.Date) uint64 {
	if held := p.summaryOf(day); held != nil {
		if held.outdated {
			return ^held.digest // so that nothing cached hides the error
		}
		return held.digest
	}
	parts := []uint64{uint64(p.lastMinute(day))}
	for _, minute := range p.Minutes(day) {
		parts = append(parts, p.flows[dataset.MinuteBars][minute.Ints("time")[0]].digest())
	}
	return combine(parts)
}

// Intraday returns a day's minute bars in steps of so many minutes, which must divide 120.
// It is the same from the bars as from their summary, and must not be changed.
func (p *Panel) Intraday(day market.Date, step int) (*Intraday, error) {
	var in *Intraday
	switch held := p.summaryOf(day); {
	case held == nil:
		latest := resample(p.Minutes(day), step, minutesEnded(day, p.lastMinute(day))/step, p.lastResampled.Load())
		p.lastResampled.Store(latest)
		in = latest.bars
	case held.outdated:
		return nil, Incomplete("minute bars of %s have arrived since that day was loaded; score again once they are stored", day)
	case len(held.bars.Steps)*step != market.SessionMinutes:
		return nil, fmt.Errorf("the minute bars of %s were loaded in steps of %d minutes, and are wanted in steps of %d",
			day, market.SessionMinutes/len(held.bars.Steps), step)
	default:
		in = held.bars
	}
	if len(in.Symbols) == 0 {
		return nil, Incomplete("there are no minute bars for the trading day %s; import them", day)
	}
	if in.interval > 0 && step%in.interval != 0 {
		return nil, Incomplete("the minute bars of %s are %d minutes long, which do not make steps of %d; "+
			"set features.signature.minute_step to %[2]d, or import finer bars", day, in.interval, step)
	}
	return in, nil
}

// minutesEnded returns how many of a day's minutes of continuous trading have ended at a Unix time.
func minutesEnded(day market.Date, at int64) int {
	minutes := market.SessionMinutes
	for minutes > 0 && market.BarEnd(day, minutes) > at {
		minutes--
	}
	return minutes
}
