package formula

import (
	"math"
	"slices"

	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features/formula/rolling"
	"github.com/dailyalpha/dailyalpha/features/formula/vector"
	"github.com/dailyalpha/dailyalpha/market"
)

// request asks for the outputs of some stocks that traded on a day.
type request struct {
	day     int             // an index into the span
	symbols []market.Symbol // in order
	*Day                    // room for the answer
}

// answers holds a tile's outputs until it is done, and knows which requests its lanes answer.
type answers struct {
	requests []request
	routes   [][]route     // for each request
	columns  [][][]float64 // for each request and output, a value for each lane
	rows     []float32
	memory   []float64
}

// route says that some neighbouring lanes answer as many neighbouring places of a request.
type route struct{ lane, place, count int }

func (a *answers) reset(requests []request, outputs int) {
	size := len(requests) * outputs * lanes
	a.requests, a.routes, a.rows = requests, make([][]route, len(requests)), make([]float32, outputs*lanes)
	a.memory = slices.Grow(a.memory[:0], size)[:size]
	all := slices.AppendSeq(make([][]float64, 0, size/lanes), slices.Chunk(a.memory, lanes))
	a.columns = slices.Collect(slices.Chunk(all, outputs))
}

// route notes that a lane answers a place of a request.
func (a *answers) route(lane, request, place int) {
	routes := a.routes[request]
	if n := len(routes); n > 0 {
		if last := &routes[n-1]; last.lane+last.count == lane && last.place+last.count == place {
			last.count++
			return
		}
	}
	a.routes[request] = append(routes, route{lane, place, 1})
}

// collect takes an output's values on the days of the requests.
func (a *answers) collect(values []float64, output slot, lives []rolling.Life) {
	for i := range a.requests {
		r, column := &a.requests[i], a.columns[i][output.column]
		d := r.day - output.ago
		if d >= 0 {
			vector.Finite(column, values[d*lanes:])
		}
		if output.ago > 0 {
			for lane, life := range lives {
				if d < life.First {
					column[lane] = math.NaN()
				}
			}
		}
		if found := &r.hasValue[output.column]; !found.Load() && hasValue(column, a.routes[i]) {
			found.Store(true)
		}
	}
}

func hasValue(column []float64, routes []route) bool {
	return slices.ContainsFunc(routes, func(r route) bool { return crosssection.HasValue(column[r.lane:][:r.count]) })
}

// deliver copies what was collected into the requests, and forgets the routes.
func (a *answers) deliver() {
	for i, r := range a.requests {
		columns, routes, width := a.columns[i], a.routes[i], len(a.columns[i])
		if r.Columns == nil {
			vector.Rows(a.rows, columns, 0, lanes)
			for _, route := range routes {
				copy(r.rows[route.place*width:], a.rows[route.lane*width:][:route.count*width])
			}
		}
		for c, column := range r.Columns {
			for _, route := range routes {
				copy(column[route.place:], columns[c][route.lane:][:route.count])
			}
		}
		a.routes[i] = routes[:0]
	}
}
