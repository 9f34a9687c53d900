package signature

import (
	"slices"
	"sync"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/features/signature/algebra"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// live is what a branch keeps for one day, the latest that it was asked about. It only saves time: each part is
// used only while the digest of what it was made from still holds, and batch takes the same steps.
type live struct {
	sync.Mutex
	date    market.Date
	digests [2]uint64 // of the earlier days' daily and minute bars
	earlier []day
	symbols []market.Symbol // all that traded on them
	tiles   []liveTile      // theirs, and last one of stocks that did not
}

type liveTile struct {
	stocks  tile
	earlier trail
	bridge  bridge
	today   dayPath
	digest  uint64 // of the quotes that today has had
}

// prepare builds the product of the given earlier days for a date, unless it is there. The caller holds the lock.
func (b *branch) prepare(p *panel.Panel, date market.Date, earlier market.Calendar) error {
	l := &b.live
	digests := [2]uint64{p.Digest(dataset.DailyBars, earlier)}
	if b.step > 0 {
		digests[1] = p.Digest(dataset.MinuteBars, earlier)
	}
	if l.date == date && l.digests == digests {
		return nil
	}
	days, err := b.read(p, earlier)
	if err != nil {
		return err
	}
	traded := make([][]market.Symbol, len(days))
	for i, d := range days {
		traded[i] = d.bars.Symbols
	}
	l.date, l.digests, l.earlier, l.symbols = date, digests, days, union(traded)
	tiles, old := append(tilesOf(l.symbols), tile{}), l.tiles
	l.tiles = make([]liveTile, len(tiles))
	copy(l.tiles, old) // for their memory
	eachTile(len(tiles), func(w *workspace, i int) {
		t := &l.tiles[i]
		if t.stocks = tiles[i]; i >= len(old) {
			t.earlier.stretch, t.today.stretch = newStretch(), newStretch()
		}
		t.earlier.reset()
		t.today.reset()
		t.bridge.to = algebra.Vector{} // no price is 0
		for _, d := range days {
			t.earlier.append(w, w.trace(0, d, &t.stocks))
		}
	})
	return nil
}

// stream computes one universe from what is kept. It declines a day before the kept one, so that going over the
// past does not cost the open day its head start.
func (b *branch) stream(p *panel.Panel, u features.Universe, window market.Calendar, values *features.Values) (done bool, err error) {
	l := &b.live
	l.Lock()
	defer l.Unlock()
	if u.Date < l.date {
		return false, nil
	}
	if err := b.prepare(p, u.Date, window[:b.days-1]); err != nil {
		return false, err
	}
	today, err := b.read(p, window[b.days-1:])
	if err != nil {
		return false, err
	}
	woken, idle := tilesOf(panel.AbsentFrom(l.symbols, u.Symbols)), len(l.tiles)-1 // back from a long suspension, or new
	eachTile(idle+len(woken), func(w *workspace, i int) {
		if i >= idle {
			stocks := &woken[i-idle]
			rows, _ := rowsOf(stocks, u)
			w.join(&l.tiles[idle].earlier, &bridge{}, w.trace(0, today[0], stocks))
			w.write(values.Data, rows)
			return
		}
		t := &l.tiles[i]
		if rows, wanted := rowsOf(&t.stocks, u); wanted {
			t.catchUp(w, today[0])
			w.join(&t.earlier, &t.bridge, &t.today)
			w.write(values.Data, rows)
		}
	})
	values.Degraded = shortfalls(slices.Concat(l.earlier, today), u)
	return true, nil
}

// bridge is the earlier days' signature carried on to today's first point, which stays put from the first step on.
type bridge struct {
	to        algebra.Vector
	signature algebra.Tensor
}

// join sets the workspace's trail to the earlier days with today appended, and leaves both as they are.
func (w *workspace) join(earlier *trail, kept *bridge, today *dayPath) {
	t, signature := &w.trail, w.trail.signature
	*t = *earlier
	t.signature = signature
	if today.points <= 1 { // a daily bar moves until the close, so its bridge is not worth keeping
		copy(signature, earlier.signature)
		t.append(w, today)
		return
	}
	c := t.approach(today)
	if kept.to == c.first {
		copy(signature, kept.signature)
	} else {
		copy(signature, earlier.signature)
		t.moveTo(w, &c.first)
		*kept = bridge{c.first, append(kept.signature[:0], signature...)}
	}
	t.absorb(w, today, &c)
}

// catchUp extends today's path by the new points, or rebuilds it if any that it has had have changed.
func (t *liveTile) catchUp(w *workspace, today day) {
	w.quotes.read(today, &t.stocks)
	points := w.quotes.points
	if had := t.today.points; had > len(points) || digestOf(points[:had]) != t.digest {
		t.today.reset()
	}
	t.today.follow(w)
	t.digest = digestOf(points)
}

func digestOf(points []algebra.Vector) uint64 {
	return xxh3.Hash(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(points))), len(points)*int(unsafe.Sizeof(algebra.Vector{}))))
}
