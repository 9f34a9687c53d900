package dataset

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestNumbersAreSpeltAsStrconvSpellsThem(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	values := []float64{0, math.Copysign(0, -1), 0.005, 0.01, 0.1 + 0.2, 1e13, 1e13 - 0.01, 1e18, math.Inf(1)}
	for range 20_000 {
		value := math.Floor(math.Pow(10, 17*random.Float64())) / 100
		values = append(values, value, -value, math.Nextafter(value, 0))
	}
	for _, value := range values {
		if got, want := string(appendNumber(nil, value)), strconv.FormatFloat(value, 'f', -1, 64); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	}
}
