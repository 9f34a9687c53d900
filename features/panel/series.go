package panel

import (
	"slices"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// Series is one series of index_states, oldest value first.
type Series struct {
	Dates  market.Calendar
	Values []float64
}

// Series returns all of a series of index_states, later values included. It may be empty.
func (p *Panel) Series(name string) Series {
	var s Series
	t := p.references[dataset.IndexStates].table
	dates, values := t.Ints("date"), t.Numbers("value")
	for row, series := range t.Texts("series") {
		if series == name {
			s.Dates, s.Values = append(s.Dates, market.Date(dates[row])), append(s.Values, values[row])
		}
	}
	return s
}

// Between returns the values from one date to another, both included.
func (s Series) Between(from, to market.Date) Series {
	start, _ := slices.BinarySearch(s.Dates, from)
	dates := s.Dates.Between(from, to)
	return Series{Dates: dates, Values: s.Values[start : start+len(dates)]}
}

// Latest returns the last value from one date to another, both included.
func (s Series) Latest(from, to market.Date) (value float64, found bool) {
	values := s.Between(from, to).Values
	if len(values) == 0 {
		return 0, false
	}
	return values[len(values)-1], true
}
