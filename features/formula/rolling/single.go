package rolling

import "slices"

// single runs a statistic on one lane, whatever its gaps. It is the portable path, and defines the values.
type single struct {
	window  Window
	views   [MaxSeries][]float64
	compact [MaxSeries][]float64
	days    []int
	marks   []float64
}

// run sets the lane of dst on some days, which are in order. It reads no day before start.
func (r *single) run(dst []float64, s *Statistic, series [][]float64, lane, start int, wanted []int) {
	w := &r.window
	for i, x := range series {
		w.given[i] = x[lane:]
	}
	r.dropGaps(w.given[:len(series)], start, wanted[len(wanted)-1])
	w.Series, w.Param, w.all, w.sortedFrom, w.sortedTo = r.views[:len(series)], s.Param, r.compact[0], 0, 0
	low := 0
	high, _ := slices.BinarySearch(r.days, wanted[0])
	for _, d := range wanted {
		for high < len(r.days) && r.days[high] <= d {
			high++
		}
		for low < high && r.days[low] <= d-s.Length {
			low++
		}
		if low == high {
			dst[d*lanes+lane] = s.Empty
			continue
		}
		w.from, w.today, w.Days = low, d, min(s.Length, d+1-start)
		for i := range series {
			r.views[i] = r.compact[i][low:high]
		}
		if s.Marks != nil {
			w.Marks = r.marksOf(s, r.days[low:high], d)
		}
		dst[d*lanes+lane] = s.Of(w)
	}
}

// dropGaps lists the days on which no series is missing, and gathers the values of those.
func (r *single) dropGaps(series [][]float64, start, to int) {
	days := slices.Grow(r.days[:0], to+1-start)[:to+1-start]
	for i := range days {
		days[i] = start + i
	}
	for _, x := range series {
		kept := 0
		for _, d := range days {
			days[kept] = d
			kept += oneIf(isFinite(x[d*lanes]))
		}
		days = days[:kept]
	}
	for i, x := range series {
		values := slices.Grow(r.compact[i][:0], len(days))[:len(days)]
		for k, d := range days {
			values[k] = x[d*lanes]
		}
		r.compact[i] = values
	}
	r.days = days
}

func (r *single) marksOf(s *Statistic, days []int, today int) []float64 {
	if days[0] == today+1-len(days) { // no gap among them
		return s.Marks[s.Length-len(days):]
	}
	r.marks = r.marks[:0]
	for _, d := range days {
		r.marks = append(r.marks, s.Marks[s.Length-1-(today-d)])
	}
	return r.marks
}
