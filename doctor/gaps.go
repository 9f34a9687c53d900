package doctor

import (
	"fmt"
	"slices"

	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/panel"
)

const (
	historyCheck = "history"
	shownOfEach  = 10
	// A real stock's chain breaks about once in 300 bars, so this many, over most of a year, cannot all be whole.
	barsWithADividend, daysWithADividend = 20_000, 200
	// A real pre_close rises about once in a million bars.
	barsPerRise = 50_000
)

// gaps returns what is wrong with the history. minCoverage is the share of its stocks that a day must keep.
func (s *survey) gaps(minCoverage float64) []Finding {
	var short, broken []Finding
	for i, today := range s.days {
		if err := features.CheckSize(today.date, today.stocks); err != nil {
			return []Finding{FromError(historyCheck, Failure, err)}
		}
		short = append(short, today.shortfall(minCoverage, i == len(s.days)-1)...)
		if followsMissingDay := i > 0 && s.days[i-1].stocks == 0; !followsMissingDay {
			broken = append(broken, today.breaks()...)
		}
	}
	findings := slices.Concat(firstFew(s.missingDays()), firstFew(short), firstFew(broken))
	if len(findings) > 0 { // which would show in the whole chain again
		return findings
	}
	return []Finding{s.wholeChain()}
}

func firstFew(findings []Finding) []Finding {
	if len(findings) <= shownOfEach {
		return findings
	}
	rest := findings[shownOfEach:]
	status := Warning
	if slices.ContainsFunc(rest, func(f Finding) bool { return f.Status == Failure }) {
		status = Failure
	}
	return append(findings[:shownOfEach:shownOfEach], found(historyCheck, status, "and %d more like these; the last: %s", len(rest), rest[len(rest)-1].Detail))
}

func (s *survey) missingDays() (findings []Finding) {
	for i := 0; i < len(s.days); i++ {
		first := i
		if s.days[i].stocks > 0 {
			continue
		}
		for i+1 < len(s.days) && s.days[i+1].stocks == 0 {
			i++
		}
		which := fmt.Sprint("the trading day ", s.days[i].date)
		if i > first {
			which = fmt.Sprintf("the %d trading days from %s to %s", i-first+1, s.days[first].date, s.days[i].date)
		}
		findings = append(findings, found(historyCheck, Failure, "there are no bars for %s", which).advise("import them, or correct the calendar"))
	}
	return findings
}

func (d *day) shortfall(minCoverage float64, isLast bool) []Finding {
	const importRest = "import the rest"
	if !d.trading {
		status := Warning
		if isLast { // it is the day that score would take
			status = Failure
		}
		return []Finding{found(historyCheck, status, "only %d stocks have bars on %s, too few for a trading day", d.stocks, d.date).
			advise("if the market was open, " + importRest)}
	}
	if d.stocks == 0 || d.before == nil {
		return nil
	}
	farTooMany := func(count, of int) bool {
		return count >= panel.MinQuorum && float64(count) > (1-minCoverage)*float64(of)
	}
	lost, returned := d.returned.Counts()
	unexplained := d.left - (returned - lost)
	finding := found(historyCheck, Warning, "%s has %d stocks, and lacks %d that traded on %s", d.date, d.stocks, d.left, d.before.date)
	switch {
	case d.returned.SeemLost():
		finding.Status, finding.Detail = Failure, finding.Detail+fmt.Sprintf("; %d come back at another price, so they did trade", lost)
		return []Finding{finding.advise("import their bars from that day on")}
	case 2*unexplained > d.before.stocks:
		finding.Status = Failure
		return []Finding{finding.advise(importRest)}
	case farTooMany(unexplained, d.before.stocks):
		return []Finding{finding.advise(importRest + "; or if they were suspended, a daily_status that says so")}
	case farTooMany(d.joined, d.stocks):
		return []Finding{found(historyCheck, Warning, "%d of the %d stocks of %s have no earlier bar", d.joined, d.stocks, d.date).
			advise("import their earlier bars, unless they were suspended or new")}
	}
	return nil
}

func (d *day) breaks() []Finding {
	broken, all := d.chain.Counts()
	finding := found(historyCheck, Failure, "on %s pre_close is not the last close for %d of %d stocks", d.date, broken, all)
	switch {
	case d.chain.MostlyBroken():
		return []Finding{finding.advise("import the trading days between %s and %s; if there are none, check pre_close and the dates of both", d.before.date, d.date)}
	case d.chain.TooManyForDividends():
		return []Finding{finding.advise("that is too many for dividends: import %s and %s again, with prices as traded", d.before.date, d.date)}
	}
	return nil
}

// wholeChain looks for faults that are too thinly spread to show on any one day.
func (s *survey) wholeChain() Finding {
	var breaks, bars int
	for _, d := range s.days {
		broken, all := d.chain.Counts()
		breaks, bars = breaks+broken, bars+all
	}
	if breaks == 0 && bars >= barsWithADividend && len(s.days) >= daysWithADividend {
		return found(historyCheck, Warning, "pre_close is the last close in all %d bars, as if no stock had ever paid a dividend", bars).
			advise("import prices as traded, with the exchange's own pre_close")
	}
	if len(s.rises) > 0 && len(s.rises)*barsPerRise > bars {
		return found(historyCheck, Warning, "pre_close is above the last close in %d bars, which no dividend explains; the first is %s on %s",
			len(s.rises), s.rises[0].symbol, s.rises[0].date).advise("import the bars before them, unless shares were merged")
	}
	return found(historyCheck, OK, "no day is missing or short of stocks; pre_close breaks in %d of %d bars, as dividends and splits do", breaks, bars)
}
