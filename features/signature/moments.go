package signature

import "math"

// flat is the deviation below which a series counts as constant: what is left is rounding, which a z-score would
// blow up. Prices and log volumes are both of the order of 1, and one tick moves a deviation by far more.
const flat = 1e-10

// moments are a series' size, mean, and sum of squared gaps from the mean.
type moments struct{ count, mean, squares float64 }

// merge takes in more of the series, without the cancellation that sums of squares would suffer.
func (m *moments) merge(more moments) {
	count, gap := m.count+more.count, more.mean-m.mean
	share := more.count / count
	m.squares += more.squares + gap*gap*m.count*share
	m.count, m.mean = count, m.mean+gap*share
}

func (m *moments) add(value float64) { m.merge(moments{count: 1, mean: value}) }

// mapped returns the moments of the series times a factor, plus a shift.
func (m moments) mapped(factor, shift float64) moments {
	return moments{m.count, m.mean*factor + shift, m.squares * factor * factor}
}

// scale returns one over the sample deviation (n − 1), or 0 for a constant series.
func (m moments) scale() float64 {
	if deviation := math.Sqrt(m.squares / (m.count - 1)); deviation > flat {
		return 1 / deviation
	}
	return 0
}
