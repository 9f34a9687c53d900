package report

import (
	"math"

	"github.com/dailyalpha/dailyalpha/market"
)

// Chart is Lines, Bars, a Histogram or a HeatMap.
type Chart interface{ drawing() drawing }

// Series is one named line, set of bars or sample.
type Series struct {
	Name   string    `json:"name"`
	Values []float64 `json:"values"`
}

// Lines has a value of each series for each date. The dates ascend.
type Lines struct {
	Title  string
	Dates  []market.Date
	Series []Series
	Format Format
	Ramp   bool // the series have an order, as groups do, and take shades from one scale
	Filled bool // shade between each line and zero, as for a drawdown
	Wide   bool // take the page's whole width
}

// Bars has a value of each series for each category, side by side.
type Bars struct {
	Title      string
	Categories []string
	Series     []Series
	Format     Format
	Horizontal bool // for long names
	Wide       bool
}

// Histogram shows how each series' values are distributed, over shared bins.
type Histogram struct {
	Title  string
	Series []Series
	Format Format // of the values
	Wide   bool
}

// HeatMap is a grid, by row and then column, coloured by sign and size.
type HeatMap struct {
	Title         string
	Rows, Columns []string
	Values        [][]float64
	Format        Format
	Wide          bool
}

// drawing is what the page's script is told of a chart.
type drawing struct {
	Kind   string        `json:"kind"`
	Title  string        `json:"title"`
	Wide   bool          `json:"wide"`
	Format Format        `json:"format"`
	Series []Series      `json:"series"`
	Dates  []market.Date `json:"dates,omitempty"`
	Labels []string      `json:"labels,omitempty"`
	Edges  []float64     `json:"edges,omitempty"`
	Ramp   bool          `json:"ramp,omitempty"`
	Filled bool          `json:"filled,omitempty"`
}

func (l Lines) drawing() drawing {
	return drawing{Kind: "lines", Title: l.Title, Wide: l.Wide, Format: l.Format, Series: l.Series, Dates: l.Dates, Ramp: l.Ramp, Filled: l.Filled}
}

func (b Bars) drawing() drawing {
	d := drawing{Kind: "columns", Title: b.Title, Wide: b.Wide, Format: b.Format, Series: b.Series, Labels: b.Categories}
	if b.Horizontal {
		d.Kind = "rows"
	}
	return d
}

func (h HeatMap) drawing() drawing {
	d := drawing{Kind: "heat", Title: h.Title, Wide: h.Wide, Format: h.Format, Labels: h.Columns}
	for r, name := range h.Rows {
		d.Series = append(d.Series, Series{name, h.Values[r]})
	}
	return d
}

// drawing counts each series' share in each of about √n bins.
func (h Histogram) drawing() drawing {
	d := drawing{Kind: "histogram", Title: h.Title, Wide: h.Wide, Format: h.Format}
	samples, low, high, most := make([][]float64, len(h.Series)), math.Inf(1), math.Inf(-1), 0
	for i, series := range h.Series {
		for _, value := range series.Values {
			if isFinite(value) {
				samples[i], low, high = append(samples[i], value), min(low, value), max(high, value)
			}
		}
		most = max(most, len(samples[i]))
	}
	if most == 0 {
		return d
	}
	if low == high {
		margin := max(math.Abs(low)/100, 1e-6)
		low, high = low-margin, high+margin
	}
	bins := min(40, max(7, int(2*math.Sqrt(float64(most)))))
	width := (high - low) / float64(bins)
	for edge := range bins + 1 {
		d.Edges = append(d.Edges, low+float64(edge)*width)
	}
	for i, sample := range samples {
		shares := make([]float64, bins)
		for _, value := range sample {
			shares[min(bins-1, int((value-low)/width))] += 1 / float64(len(sample))
		}
		d.Series = append(d.Series, Series{h.Series[i].Name, shares})
	}
	return d
}

func isFinite(value float64) bool { return !math.IsNaN(value) && !math.IsInf(value, 0) }
