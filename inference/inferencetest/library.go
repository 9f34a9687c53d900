// Package inferencetest helps tests that run graphs, without Python.
package inferencetest

import (
	"context"
	"math/rand/v2"
	"os"
	"sync"
	"testing"

	"github.com/dailyalpha/dailyalpha/inference/ortlib"
)

// WantsCUDA reports whether DAILYALPHA_TEST_CUDA is set. Tests then use the CUDA build, and fail without a GPU.
func WantsCUDA() bool { return os.Getenv("DAILYALPHA_TEST_CUDA") != "" }

var library = sync.OnceValues(func() (string, error) {
	if path, err := ortlib.Find("", WantsCUDA()); err == nil || os.Getenv(ortlib.Variable) != "" {
		return path, err
	}
	return ortlib.Install(context.Background(), WantsCUDA(), nil)
})

// Library returns the path of ONNX Runtime, installing it first if need be.
func Library(t testing.TB) string {
	t.Helper()
	path, err := library()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// Normal returns count normal numbers with the given deviation.
func Normal(random *rand.Rand, count int, deviation float64) []float32 {
	values := make([]float32, count)
	for i := range values {
		values[i] = float32(deviation * random.NormFloat64())
	}
	return values
}
