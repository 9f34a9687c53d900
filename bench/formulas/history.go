package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/dailyalpha/dailyalpha/bench/internal/harness"
	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

var (
	loadedFrom = market.MustDate("2018-07-02")
	scoredFrom = market.MustDate("2019-01-01")
	scoredTo   = market.MustDate("2020-12-31")
)

// history is two years to score, and half a year before them.
type history struct {
	bars, securities *dataset.Table
	days             market.Calendar // the scored ones
}

func loadHistory(dir string) (h *history, err error) {
	h = &history{}
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		fmt.Printf("%s is absent, so the market is simulated\n", dir)
		m := sim.New(sim.Options{Seed: 1, Stocks: 4000, Days: 630, Start: loadedFrom})
		h.bars, h.securities = m.Table(dataset.DailyBars), m.Table(dataset.Securities)
	} else {
		var years []string
		for year := loadedFrom.UTC().Year(); year <= scoredTo.UTC().Year(); year++ {
			years = append(years, filepath.Join(dir, "daily_bars", fmt.Sprint(year, ".parquet")))
		}
		if h.bars, err = harness.ReadTable(dataset.DailyBars, years...); err != nil {
			return nil, err
		}
		if h.securities, err = harness.ReadTable(dataset.Securities, filepath.Join(dir, "securities.csv")); err != nil {
			return nil, err
		}
	}
	h.bars = h.bars.Between(loadedFrom, scoredTo)
	h.days = panelOf(h.bars).Calendar().Between(scoredFrom, scoredTo)
	return h, nil
}

func panelOf(tables ...*dataset.Table) *panel.Panel {
	p := panel.New()
	for _, t := range tables {
		p.Apply(t)
	}
	return p
}

// everyStock returns each day's universe of all that traded, new listings and ST stocks included.
func everyStock(p *panel.Panel, days market.Calendar) (universes []features.Universe, err error) {
	for _, day := range days {
		u, err := features.UniverseOn(p, day, config.Universe{ST: true, Beijing: true})
		if err != nil {
			return nil, err
		}
		universes = append(universes, u)
	}
	return universes, nil
}
