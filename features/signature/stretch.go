package signature

import (
	"math"

	"github.com/dailyalpha/dailyalpha/features/signature/algebra"
)

// outline is what joining and z-scoring need to know of a path beside its signature. Time advances by 1 a point.
type outline struct {
	points         int
	first, last    algebra.Vector
	prices, volume [algebra.Width]moments
}

// stretch is a tile's path through some points.
type stretch struct {
	outline
	signature algebra.Tensor
}

func newStretch() stretch { return stretch{signature: algebra.NewTensor()} }

// moveTo draws a segment to a point, unless it is the first.
func (s *stretch) moveTo(w *workspace, point *algebra.Vector) {
	if s.points == 0 {
		s.first = *point
		return
	}
	segment := algebra.Vector{timeChannel: algebra.Broadcast(1)}
	for channel := openChannel; channel <= volumeChannel; channel++ {
		for lane := range algebra.Width {
			segment[channel][lane] = point[channel][lane] - s.last[channel][lane]
		}
	}
	w.Extend(s.signature, &segment)
}

// extend adds points of quotes, one at a time, so that it makes no difference how many arrive together.
func (s *stretch) extend(w *workspace, points []algebra.Vector) {
	for _, point := range points {
		for lane := range algebra.Width {
			point[volumeChannel][lane] = logVolume(point[volumeChannel][lane])
			s.volume[lane].add(point[volumeChannel][lane])
			for channel := openChannel; channel < volumeChannel; channel++ {
				s.prices[lane].add(point[channel][lane])
			}
		}
		s.moveTo(w, &point)
		s.points, s.last = s.points+1, point
	}
}

// dayPath is a tile's path within one day, in the units of its quotes.
type dayPath struct {
	stretch
	preClose, lastPrice algebra.Lanes
}

func (d *dayPath) reset() {
	if d.points > 1 { // a daily bar has drawn no segment
		d.signature.Reset()
	}
	d.outline = outline{}
}

// trail is a tile's path over days in a row. Prices are multiples of the window's first pre_close and volumes are in
// its first shares, so that a later dividend changes nothing already here. Z-scoring takes both units out again,
// which leaves the same path as adjusting backwards from the last day.
type trail struct {
	stretch
	level     algebra.Lanes // the last close, adjusted
	lastPrice algebra.Lanes // the last close as traded; 0 before the first
	logShares algebra.Lanes // what adjusting adds to a log volume
}

func (t *trail) reset() {
	*t = trail{signature: t.signature, level: algebra.Broadcast(1)}
	t.signature.Reset()
}

// append joins the next day on.
func (t *trail) append(w *workspace, d *dayPath) {
	if d.points > 0 {
		c := t.approach(d)
		t.moveTo(w, &c.first)
		t.absorb(w, d, &c)
	}
}

// conversion is a day's ends in a trail's units, and the scale that takes its signature there.
type conversion struct{ first, last, by algebra.Vector }

// approach takes in a day's adjustment and moments, and leaves the path as it is.
func (t *trail) approach(d *dayPath) conversion {
	by := scaling(algebra.Broadcast(1), t.level, algebra.Broadcast(1))
	first, last := d.first, d.last
	for lane, level := range t.level {
		if preClose := d.preClose[lane]; preClose > 0 {
			if t.lastPrice[lane] > 0 && t.lastPrice[lane] != preClose {
				t.logShares[lane] += math.Log(preClose / t.lastPrice[lane])
			}
			t.level[lane], t.lastPrice[lane] = level*(d.lastPrice[lane]/preClose), d.lastPrice[lane]
		}
		for channel := openChannel; channel < volumeChannel; channel++ {
			first[channel][lane] *= level
			last[channel][lane] *= level
		}
		first[volumeChannel][lane] += t.logShares[lane]
		last[volumeChannel][lane] += t.logShares[lane]
		t.prices[lane].merge(d.prices[lane].mapped(level, 0))
		t.volume[lane].merge(d.volume[lane].mapped(1, t.logShares[lane]))
	}
	return conversion{first, last, by}
}

// absorb adds the rest of a day to a path that has reached its first point.
func (t *trail) absorb(w *workspace, d *dayPath, c *conversion) {
	if d.points > 1 {
		w.Scale(w.spare, d.signature, &c.by)
		w.Multiply(t.signature, w.spare)
	}
	t.points, t.last = t.points+d.points, c.last
}

// logSignature writes that of the z-scored path from a zero basepoint, with time running from 0 to 1.
// It spoils the trail.
func (t *trail) logSignature(w *workspace, dst [algebra.Width]*[algebra.Size]float32) {
	fromMean := t.first
	fromMean[timeChannel] = algebra.Broadcast(1)
	var priceScale, volumeScale algebra.Lanes
	for lane := range algebra.Width {
		for channel := openChannel; channel < volumeChannel; channel++ {
			fromMean[channel][lane] -= t.prices[lane].mean
		}
		fromMean[volumeChannel][lane] -= t.volume[lane].mean
		priceScale[lane], volumeScale[lane] = t.prices[lane].scale(), t.volume[lane].scale()
	}
	w.Precede(t.signature, &fromMean)
	w.Log(w.log, t.signature)
	by := scaling(algebra.Broadcast(1/float64(t.points)), priceScale, volumeScale)
	w.Coordinates(dst, w.log, &by)
}

func scaling(time, prices, volume algebra.Lanes) algebra.Vector {
	return algebra.Vector{time, prices, prices, prices, prices, volume}
}
