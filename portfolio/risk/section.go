package risk

import (
	"cmp"
	"math"
	"slices"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/features/styles"
	"github.com/dailyalpha/dailyalpha/market"
)

// newForDays is how many calendar days a listing is kept out of the regressions, as it runs from limit to limit.
const newForDays = 60

// section is the exposures of all the stocks that traded on a date.
type section struct {
	styles.Day
	date       market.Date
	digest     uint64
	symbols    []market.Symbol
	industries []string
	industry   []int
	// weights are the roots of the market caps, or 0 for a stock that is kept out of the regressions.
	weights  []float64
	lacksCap bool
}

func newSections(p *panel.Panel, dates market.Calendar) (_ []*section, err error) {
	universes := make([]features.Universe, len(dates))
	for i, date := range dates {
		if universes[i], err = features.UniverseOn(p, date, config.Universe{ST: true, Beijing: true}); err != nil {
			return nil, err
		}
	}
	days, err := styles.On(p, universes)
	if err != nil {
		return nil, err
	}
	made := make([]*section, len(dates))
	for i, u := range universes {
		made[i] = newSection(p, u, days[i])
	}
	return made, nil
}

func newSection(p *panel.Panel, u features.Universe, exposures styles.Day) *section {
	date := u.Date
	s := &section{Day: exposures, date: date, digest: flowDigest(p, date), symbols: u.Symbols, weights: make([]float64, len(u.Symbols))}
	s.industries, s.industry = classify(p, date, u.Symbols)
	for i, row := range u.Rows {
		s.weights[i] = math.Sqrt(p.MarketCap(date, row))
	}
	typical := crosssection.Median(s.weights)
	if math.IsNaN(typical) {
		typical = 1
	}
	s.lacksCap = crosssection.FillNaN(s.weights, typical) > 0
	listing := p.Listings(date)
	for i, symbol := range u.Symbols {
		if listed, known := listing(symbol); known && date-listed < newForDays {
			s.weights[i] = 0
		}
	}
	return s
}

// style returns a style's exposures, or nil.
func (s *section) style(name string) []float64 {
	if k := slices.Index(s.Names, name); k >= 0 {
		return s.Columns[k]
	}
	return nil
}

// find sets the row of each of some ascending symbols, or −1 for one that the section lacks.
func (s *section) find(rows []int, symbols []market.Symbol) {
	row := 0
	for i, symbol := range symbols {
		if rows[i] = -1; panel.Seek(s.symbols, &row, symbol) {
			rows[i] = row
		}
	}
}

// classify returns the stocks' industries on a date, in alphabetical order, and each stock's place among them.
func classify(p *panel.Panel, date market.Date, symbols []market.Symbol) (names []string, places []int) {
	own := make([]string, len(symbols))
	for i, symbol := range symbols {
		own[i] = cmp.Or(p.Industry(symbol, date), Unclassified)
		if place, found := slices.BinarySearch(names, own[i]); !found {
			names = slices.Insert(names, place, own[i])
		}
	}
	places = make([]int, len(symbols))
	for i, name := range own {
		places[i], _ = slices.BinarySearch(names, name)
	}
	return names, places
}

// expose starts a model with a day's industries and the last section's styles. A stock that is not in that section
// takes its styles from the latest section that has it, and is otherwise average.
func expose(p *panel.Panel, day market.Date, symbols []market.Symbol, sections []*section) *Model {
	latest := sections[len(sections)-1]
	m := &Model{Symbols: symbols, Styles: latest.Names, Exposures: make([][]float64, len(latest.Names))}
	m.Industries, m.Industry = classify(p, day, symbols)
	for k := range m.Exposures {
		m.Exposures[k] = make([]float64, len(symbols))
	}
	found, rows := make([]bool, len(symbols)), make([]int, len(symbols))
	for _, s := range slices.Backward(sections) {
		s.find(rows, symbols)
		columns := make([][]float64, len(m.Styles))
		for k, name := range m.Styles {
			columns[k] = s.style(name)
		}
		for i, row := range rows {
			if found[i] || row < 0 {
				continue
			}
			found[i] = true
			for k, column := range columns {
				if column != nil {
					m.Exposures[k][i] = column[row]
				}
			}
		}
	}
	m.noteAbsences(latest, slices.Contains(found, false))
	return m
}
