package backtest

import (
	"fmt"
	"maps"
	"slices"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/research/returns"
	"github.com/dailyalpha/dailyalpha/research/scores"
)

// Result is what --json prints.
type Result struct {
	Scores      string           `json:"scores"`
	From        market.Date      `json:"from"` // the first day of trading
	To          market.Date      `json:"to"`
	Capital     float64          `json:"capital"`
	Costs       config.Costs     `json:"costs"`
	VolumeShare float64          `json:"volume_share"`
	Delisting   config.Delisting `json:"delisting"`
	Notes       []string         `json:"notes"`
	LeftOut     scores.Tally     `json:"left_out"` // rows of scores
	Runs        []Run            `json:"runs"`
	Dates       market.Calendar  `json:"dates"` // of each run's Daily
}

// Run is one variant's results.
type Run struct {
	Name     string          `json:"name"`
	Settings config.Strategy `json:"settings"`
	Period
	Equity     market.Fen  `json:"equity"` // at the end
	Notes      []string    `json:"notes"`
	Years      []Period    `json:"years"`
	Rebalances []Rebalance `json:"rebalances"`
	Daily      Daily       `json:"daily"`
	Entries    []Entry     `json:"-"`

	predicted []float64 // by day
}

// Daily has the equity at each close, and the day's return of the run and of its benchmarks.
type Daily struct {
	Equity   []market.Fen `json:"equity"`
	Return   []float64    `json:"return"`
	Index    []float64    `json:"index"`
	Members  []float64    `json:"members"`
	Universe []float64    `json:"universe"`
}

func (s *pass) result() *Result {
	rules := s.Settings.Portfolio
	r := &Result{
		Scores: s.Scores.Name, From: s.dates[0], To: s.dates[len(s.dates)-1], Dates: s.dates,
		Capital: rules.Capital, Costs: rules.Costs, VolumeShare: rules.VolumeShare, Delisting: rules.Delisting,
		Notes: slices.Concat(s.Scores.Notes, s.caveats.lines()), LeftOut: s.leftOut,
	}
	for _, index := range slices.Sorted(maps.Keys(s.yardsticks)) {
		r.Notes = append(r.Notes, s.yardsticks[index].notes()...)
	}
	for _, a := range s.accounts {
		y := s.yardsticks[a.Settings.Index]
		run := Run{
			Name: a.Name, Settings: a.Settings, Equity: a.ledger.Equity(), Entries: a.ledger.entries, Notes: a.notes(),
			Rebalances: slices.DeleteFunc(a.decisions, func(d Rebalance) bool { return d.TradeDate > r.To }),
			Daily:      Daily{Index: y.closes, Members: y.basket, Universe: s.average},
		}
		for _, c := range a.closings {
			run.Daily.Equity, run.predicted = append(run.Daily.Equity, c.equity), append(run.predicted, c.predicted)
			run.Daily.Return = append(run.Daily.Return, float64(c.equity-c.opening)/float64(c.opening))
		}
		run.Period = run.Daily.period(a.closings, returns.Year{To: len(s.dates)})
		for _, year := range returns.Years(s.dates) {
			run.Years = append(run.Years, run.Daily.period(a.closings, year))
		}
		r.Runs = append(r.Runs, run)
	}
	return r
}

// notes tell how much of a result rests on prices at which nothing could be traded, and then give the caveats.
func (a *account) notes() []string {
	var notes []string
	var writeOffs int
	var writtenOff, idle float64
	for _, c := range a.closings {
		for _, e := range c.entries {
			if e.Kind == WriteOff {
				writeOffs, writtenOff = writeOffs+1, writtenOff+float64(e.Value)/float64(c.opening)
			}
		}
	}
	if rule := a.ledger.rules.Delisting; writeOffs > 0 {
		notes = append(notes, fmt.Sprintf("%.2f%% of the equity (holdings: %d) did not trade for %d days, and was written off at %.4g%% of its last close",
			100*writtenOff, writeOffs, rule.AfterDays, 100*rule.Recovery))
	}
	for _, h := range a.ledger.Holdings {
		if a.ledger.idle[h.Symbol] > 0 {
			idle += float64(h.Value()) / float64(a.ledger.Equity())
		}
	}
	if idle > 0 {
		notes = append(notes, fmt.Sprintf("%.2f%% of the final equity is suspended or delisted, and counts at its last close", 100*idle))
	}
	return append(notes, a.caveats.lines()...)
}
