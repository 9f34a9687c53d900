package main

import (
	"fmt"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/features/signature/signaturetest"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

var settings = config.DefaultFeatures().Signature

// simulated is a market before its last day's minute bars, which come from a one-minute feed.
type simulated struct {
	*sim.Market
	panel    *panel.Panel
	universe features.Universe
	today    *dataset.Table
}

func newMarket(stocks int) (*simulated, error) {
	// Some are not listed yet, or are suspended, on the last day.
	m := &simulated{Market: sim.New(sim.Options{Seed: 1, Stocks: stocks*112/100 + 10, Days: settings.DailyDays}), panel: panel.New()}
	day := m.Days[len(m.Days)-1]
	m.today = m.Minutes(day, 1)
	for _, t := range m.Until(day) {
		m.panel.Apply(t)
	}
	for _, earlier := range m.Days.UpTo(day-1, settings.MinuteDays-1) {
		m.panel.Summarise(m.Minutes(earlier, settings.MinuteStep), settings.MinuteStep)
	}
	traded := m.panel.Bars(day).Symbols
	if len(traded) < stocks {
		return nil, fmt.Errorf("only %d simulated stocks trade on %s; ask for fewer", len(traded), day)
	}
	m.universe = features.Universe{Date: day, Symbols: traded[:stocks]}
	return m, nil
}

func (m *simulated) minutePaths() ([][]signaturetest.Point, error) {
	return signaturetest.Paths(m.panel, m.universe, settings.MinuteDays, signaturetest.Minutes{
		Step: settings.MinuteStep, LastSteps: market.SessionMinutes / settings.MinuteStep,
		Of: func(day market.Date) *dataset.Table {
			if day == m.universe.Date {
				return m.today
			}
			return m.Minutes(day, settings.MinuteStep)
		},
	})
}
