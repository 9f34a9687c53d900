package algebra

import (
	"math"
	"testing"
)

func segmentOf(values ...float64) *Vector {
	var v Vector
	for channel, value := range values {
		v[channel] = Broadcast(value)
	}
	return &v
}

func TestTwoSegmentsGiveTheBakerCampbellHausdorffSeries(t *testing.T) {
	w, s, log := NewWorkspace(), NewTensor(), NewTensor()
	w.Extend(s, segmentOf(0, 1))
	w.Precede(s, segmentOf(1))
	w.Log(log, s)
	want := map[string]float64{
		"t": 1, "o": 1, "to": 1. / 2, "tto": 1. / 12, "too": 1. / 12, "ttoo": 1. / 24,
		"tttto": -1. / 720, "tttoo": 1. / 180, "ttoto": 1. / 360, "ttooo": 1. / 180, "totoo": 1. / 120, "toooo": -1. / 720,
	}
	for _, column := range Columns() {
		if got := log[column.Index][Width-1]; math.Abs(got-want[column.Word]) > 1e-15 {
			t.Errorf("%s is %v, want %v", column.Word, got, want[column.Word])
		}
	}
}

func TestOperationsDoNotAllocate(t *testing.T) {
	w, s, other, x := NewWorkspace(), NewTensor(), NewTensor(), segmentOf(1, 2, 3, 4, 5, 6)
	if allocations := testing.AllocsPerRun(2, func() {
		w.Extend(s, x)
		w.Scale(other, s, x)
		w.Multiply(s, other)
		w.Log(other, s)
	}); allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}
