package aggregate

import (
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestWeightsFollowPositiveICIRs(t *testing.T) {
	for name, c := range map[string]struct {
		standings []Standing
		want      []float64
	}{
		"in proportion":           {[]Standing{{1.5, 60}, {0.5, 20}}, []float64{0.75, 0.25}},
		"a negative one is out":   {[]Standing{{-1, 60}, {0.5, 60}}, []float64{0, 1}},
		"a young one is out":      {[]Standing{{9, 19}, {0.5, 60}}, []float64{0, 1}},
		"equal when none is left": {[]Standing{{9, 19}, {-0.5, 60}}, []float64{0.5, 0.5}},
	} {
		if got := Weights(c.standings, 20); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestStandingSkipsDaysWithoutAnIC(t *testing.T) {
	if got := StandingOf([]float64{0.1, math.NaN(), 0.2, 0.3}); got.ICs != 3 || math.Abs(got.ICIR-2) > 1e-12 {
		t.Errorf("got %v", got)
	}
	if got := StandingOf([]float64{0.1, 0.1}); got.ICIR != 0 {
		t.Errorf("without spread: %v", got)
	}
}

func TestSeedsAreAveragedThenStandardised(t *testing.T) {
	scores, spread, err := MergeSeeds([][]float32{{0, 3, 6}, {2, 1, 0}})
	if err != nil || !floats.EqualApprox(scores, []float64{-1, 0, 1}, 1e-12) || !floats.EqualApprox(spread, []float64{math.Sqrt2, 0, math.Sqrt2}, 1e-12) {
		t.Errorf("got %v, %v, %v", scores, spread, err)
	}
	if _, _, err := MergeSeeds([][]float32{{1, 1, 1}}); !errors.Is(err, ErrConstant) {
		t.Errorf("a constant gives %v", err)
	}
	if _, _, err := MergeSeeds([][]float32{{1, 2, float32(math.NaN())}}); !errors.Is(err, ErrNotFinite) {
		t.Errorf("a NaN gives %v", err)
	}
}

func TestTheCacheAnswersOnlyForTheSameSources(t *testing.T) {
	cache, key := DecodeICCache([]byte("damaged")), ICKey{"gru", "return10", 100}
	cache.Put(key, 1, 0.125)
	if err := cache.Save(func(encoded []byte) error {
		cache = DecodeICCache(encoded)
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	if ic, found := cache.Get(key, 1); !found || ic != 0.125 {
		t.Errorf("got %v, %v", ic, found)
	}
	if _, found := cache.Get(key, 2); found {
		t.Error("it answered for other sources")
	}
}
