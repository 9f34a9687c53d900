package main

import (
	"fmt"
	"path/filepath"
	"runtime/debug"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/store"
	"github.com/dailyalpha/dailyalpha/store/tablefile"
)

const (
	liveDays = 2
	// warmUp is the days before the first that can be scored: a model's window, then a label, then the ICs.
	warmUp, icWindow = 50, 5
	longHistory      = 2000
	indexMembers     = 100
	mostScored       = 700_000 // stock-days
	mostMinuteBars   = 3_000_000
)

// What simulate leaves in a market's folder.
const (
	csvFolder   = "csv"
	parquetFile = "bars.parquet"
	deskFolder  = "desk" // a workspace with the history's other datasets
	feedFolder  = "feed" // a workspace with the live days
)

// size is that of a market's history.
type size struct{ stocks, days int }

func parseSize(text string) (s size, err error) {
	if _, err = fmt.Sscanf(text, "%dx%d", &s.stocks, &s.days); err != nil || s.stocks < 100 || s.days < warmUp+15 {
		return s, fmt.Errorf("-markets has %q, and each must be like 5400x70, with at least 100 stocks and %d days", text, warmUp+15)
	}
	return s, nil
}

func (s size) String() string { return fmt.Sprintf("%dx%d", s.stocks, s.days) }

// options end every history late in 2025, so that the starter models may score the last nine years.
func (s size) options() sim.Options {
	return sim.Options{Seed: 9, Stocks: s.stocks, Days: s.days + liveDays, Start: market.MustDate("2025-12-01") - market.Date(s.days*365/252)}
}

func (s size) calendar() market.Calendar {
	o := s.options()
	o.Stocks = 0
	return sim.New(o).Days
}

// scoredDays is how many of the history's last days are scored. They are enough for some to have labels.
func (s size) scoredDays() int { return min(s.days-warmUp, max(15, mostScored/s.stocks), 2100) }

// minuteStep is the length of the live days' bars.
func (s size) minuteStep() int {
	for _, step := range []int{1, 5, 10, 30} {
		if s.stocks*liveDays*market.SessionMinutes/step <= mostMinuteBars {
			return step
		}
	}
	return 60
}

func (s size) simulate(dir string) error {
	debug.SetGCPercent(20) // ten years of a whole market are gigabytes
	simulated := sim.New(s.options())
	simulated.AddMarketState(config.DefaultFeatures().MarketState)
	var bars *dataset.Table
	var reference, live []*dataset.Table
	for _, t := range simulated.Until(simulated.Days[s.days-1]) {
		if t.Schema == dataset.DailyBars {
			bars = t
		} else if t.Schema != dataset.DailyStatus {
			reference = append(reference, t)
		}
	}
	members := dataset.NewTable(dataset.IndexWeights)
	for _, symbol := range simulated.Table(dataset.Securities).Ints("symbol")[:indexMembers] {
		members.Append(simulated.Days[max(0, s.days-lastMonths-2)], "000300.SH", symbol, 1.0/indexMembers)
	}
	reference = append(reference, members)
	for _, day := range simulated.Days[s.days:] {
		live = append(append(live, simulated.On(day, s.minuteStep())...), simulated.Marker(day))
	}
	if _, err := tablefile.Create(filepath.Join(dir, parquetFile), func(emit func(*dataset.Table) error) error { return emit(bars) }); err != nil {
		return err
	}
	if err := sim.WriteTushare(filepath.Join(dir, csvFolder), bars); err != nil {
		return err
	}
	if err := service.Store(store.Open(filepath.Join(dir, deskFolder)), reference...); err != nil {
		return err
	}
	return service.Store(store.Open(filepath.Join(dir, feedFolder)), live...)
}
