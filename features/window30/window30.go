// Package window30 is the feature set of the last 30 daily bars.
package window30

import (
	"fmt"
	"sync"

	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/internal/parallel"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

const (
	days     = 30
	channels = 6
	// clipAt is three deviations of a normal distribution, in MADs.
	clipAt = 3 * 1.4826
)

// Set gives open, high, low, close and VWAP over the last close, and volume over the last volume, oldest day first.
// Each of the 180 columns is then clipped and z-scored across the day's universe.
type Set struct{}

var description = features.Description{
	Name:        "window30",
	Fingerprint: "window30/1",
	Shape:       []int{days, channels},
	Columns:     columnNames(),
	DayByDay:    true,
	Lookback:    days,
	Required:    days,
	Inputs:      []*dataset.Schema{dataset.DailyBars},
}

func columnNames() []string {
	var names []string
	for ago := days - 1; ago >= 0; ago-- {
		for _, channel := range [channels]string{"open", "high", "low", "close", "vwap", "volume"} {
			names = append(names, fmt.Sprintf("%s_%d", channel, ago))
		}
	}
	return names
}

// Describe implements features.Set.
func (Set) Describe() features.Description { return description }

// Compute implements features.Set.
func (Set) Compute(p *panel.Panel, universes []features.Universe) ([]features.Values, error) {
	values := make([]features.Values, len(universes))
	for i, universe := range universes {
		w, err := p.Window(universe.Date, days, universe.Symbols)
		if err != nil {
			return nil, err
		}
		values[i] = features.Values{Data: standardise(w), Degraded: w.Degraded}
	}
	return values, nil
}

// scratch holds the day that a core is working on.
var scratch = sync.Pool{New: func() any { return new(panel.Adjusted) }}

func standardise(w *panel.Window) []float32 {
	last := w.On(days - 1)
	data := make([]float32, len(last.Close)*days*channels)
	parallel.Do(days, func(d int) {
		day := scratch.Get().(*panel.Adjusted)
		defer scratch.Put(day)
		w.Fill(day, d)
		columns := [channels][]float64{day.Open, day.High, day.Low, day.Close, day.VWAP, day.Volume}
		for c, column := range columns {
			base := last.Close
			if c == channels-1 {
				base = last.Volume
			}
			for s := range column {
				column[s] /= base[s]
			}
			crosssection.ClipMAD(column, clipAt)
			crosssection.ZScore(column)
		}
		for s := range last.Close {
			row := data[(s*days+d)*channels:][:channels]
			for c := range row {
				row[c] = float32(columns[c][s])
			}
		}
	})
	return data
}
