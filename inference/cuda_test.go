package inference_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"
	"testing"

	"github.com/dailyalpha/dailyalpha/inference"
	"github.com/dailyalpha/dailyalpha/inference/bundle"
	"github.com/dailyalpha/dailyalpha/inference/catalog"
	"github.com/dailyalpha/dailyalpha/inference/inferencetest"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market"
)

const marketSize = 5400

func onGPU(t testing.TB) *inference.Runtime {
	t.Helper()
	if !inferencetest.WantsCUDA() {
		t.Skip("needs a GPU; see make cuda-check")
	}
	return must.Get(inference.NewRuntime(inference.Options{Provider: inference.CUDA, Library: inferencetest.Library(t)}))
}

// latestStarters returns the latest version of each model.
func latestStarters(t testing.TB) (latest []*bundle.Bundle) {
	starters := must.Get(catalog.Read(t.TempDir()))
	for _, model := range starters.Models() {
		latest = append(latest, must.Get(starters.For(model, market.MaxDate)[0].Open()))
	}
	return latest
}

func loadFor(t testing.TB, rt *inference.Runtime, b *bundle.Bundle) *inference.Model {
	model := must.Get(rt.Load(b))
	t.Cleanup(model.Close)
	return model
}

func inputsFor(b *bundle.Bundle, stocks int) map[string][]float32 {
	random, inputs := rand.New(rand.NewPCG(1, 1)), map[string][]float32{}
	for _, input := range b.Inputs {
		inputs[input.Name] = inferencetest.Normal(random, input.Len(stocks), 1)
	}
	return inputs
}

func outputsOf(p inference.Prediction) []float32 {
	return slices.Concat(slices.Concat(p.Scores, p.Deviations)...)
}

func TestCUDAAgreesWithTheCPU(t *testing.T) {
	gpu, cpu := onGPU(t), newRuntime(t, 0)
	if gpu.Provider() != inference.CUDA || gpu.Fingerprint() == cpu.Fingerprint() {
		t.Errorf("the runtime calls itself %s", gpu.Fingerprint())
	}
	t.Logf("%s against %s", gpu.Fingerprint(), cpu.Fingerprint())
	for _, r := range []recipe{{}, {demean: true, declared: true}} {
		r.checkAgainstReference(t, r.load(t, gpu), marketSize)
	}
	loadStarters(t, gpu)
	for _, b := range latestStarters(t) {
		inputs := inputsFor(b, marketSize)
		got := outputsOf(must.Get(loadFor(t, gpu, b).Predict(inputs, marketSize)))
		gap := 0.0
		for i, want := range outputsOf(must.Get(loadFor(t, cpu, b).Predict(inputs, marketSize))) {
			gap = max(gap, math.Abs(float64(got[i]-want)))
		}
		if t.Logf("%s differs by %.1e", b, gap); gap > inference.ProbeLimit {
			t.Errorf("%s is past the limit of its probes", b)
		}
	}
}

// Live and batch runs share a GPU with other work, and must still give the same bits.
func TestCUDARepeatsItsBits(t *testing.T) {
	gpu := onGPU(t)
	for _, b := range latestStarters(t) {
		inputs := inputsFor(b, marketSize)
		want := must.Get(loadFor(t, gpu, b).Predict(inputs, marketSize))
		again := loadFor(t, gpu, b)
		var callers sync.WaitGroup
		for range 8 {
			callers.Go(func() {
				for range 5 {
					if got, err := again.Predict(inputs, marketSize); err != nil || !reflect.DeepEqual(got, want) {
						t.Errorf("%s gave other bits; error %v", b, err)
						return
					}
				}
			})
		}
		callers.Wait()
	}
}

func BenchmarkCUDA(b *testing.B) {
	runtimes := []*inference.Runtime{onGPU(b), newRuntime(b, 0)}
	for _, starter := range latestStarters(b) {
		for _, stocks := range []int{300, marketSize, 10 * marketSize} {
			for _, rt := range runtimes {
				b.Run(fmt.Sprintf("%s/%d/%s", starter.Model, stocks, rt.Provider()), func(b *testing.B) {
					model, inputs := loadFor(b, rt, starter), inputsFor(starter, stocks)
					must.Get(model.Predict(inputs, stocks)) // the first run of a shape allocates
					for b.Loop() {
						must.Get(model.Predict(inputs, stocks))
					}
				})
			}
		}
	}
}
