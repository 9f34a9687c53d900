package signature

import (
	"slices"
	"sync"

	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/signature/algebra"
	"github.com/dailyalpha/dailyalpha/internal/parallel"
)

// tilesAJob makes a job long enough to be worth a goroutine.
const tilesAJob = 8

// workspace is the scratch memory of one goroutine.
type workspace struct {
	*algebra.Workspace
	spare, log algebra.Tensor
	quotes     quotes
	trail      trail
	paths      []dayPath
	unwanted   [algebra.Size]float32
}

var (
	columns    = sync.OnceValue(algebra.Columns)
	workspaces = sync.Pool{New: func() any {
		return &workspace{
			Workspace: algebra.NewWorkspace(), spare: algebra.NewTensor(), log: algebra.NewTensor(),
			trail: trail{stretch: newStretch()},
		}
	}}
)

// eachTile visits tiles 0 to n − 1, on all cores.
func eachTile(n int, visit func(w *workspace, i int)) {
	parallel.Do((n+tilesAJob-1)/tilesAJob, func(job int) {
		w := workspaces.Get().(*workspace)
		defer workspaces.Put(w)
		for i := job * tilesAJob; i < min(n, (job+1)*tilesAJob); i++ {
			visit(w, i)
		}
	})
}

// trace returns a tile's path within a day. It is valid until the same slot is used again.
func (w *workspace) trace(slot int, d day, stocks *tile) *dayPath {
	for len(w.paths) <= slot {
		w.paths = append(w.paths, dayPath{stretch: newStretch()})
	}
	path := &w.paths[slot]
	w.quotes.read(d, stocks)
	path.reset()
	path.follow(w)
	return path
}

// follow extends a path by those of the workspace's quotes that it has not had.
func (d *dayPath) follow(w *workspace) {
	d.extend(w, w.quotes.points[d.points:])
	d.preClose, d.lastPrice = w.quotes.preClose, w.quotes.last
}

// rowsOf returns where a tile's stocks are in a universe, or −1, and whether any is in it.
func rowsOf(stocks *tile, u features.Universe) (rows [algebra.Width]int, wanted bool) {
	for lane, symbol := range stocks {
		row, found := slices.BinarySearch(u.Symbols, symbol)
		if !found {
			row = -1
		}
		rows[lane], wanted = row, wanted || found
	}
	return rows, wanted
}

// write stores the log-signatures of the workspace's trail in the given rows of data.
func (w *workspace) write(data []float32, rows [algebra.Width]int) {
	var dst [algebra.Width]*[algebra.Size]float32
	for lane, row := range rows {
		if dst[lane] = &w.unwanted; row >= 0 {
			dst[lane] = (*[algebra.Size]float32)(data[row*algebra.Size:])
		}
	}
	w.trail.logSignature(w, dst)
}
