package inference_test

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/dailyalpha/dailyalpha/internal/must"
)

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) || strings.Contains(err.Error(), "\n") {
			t.Fatalf("got error %v, want one line with %q", err, part)
		}
	}
	t.Log(err)
}

func TestTilesGiveWhatOneBatchGives(t *testing.T) {
	model := recipe{}.load(t, newRuntime(t, 0))
	for _, stocks := range []int{1, 63, 64, 65, 1000} {
		recipe{}.checkAgainstReference(t, model, stocks)
	}
}

func TestStocksThatInteractAreNeitherSplitNorPadded(t *testing.T) {
	r := recipe{demean: true, declared: true}
	r.checkAgainstReference(t, r.load(t, newRuntime(t, 0)), 1000)
}

func TestThreadsAndConcurrentCallersChangeNoBit(t *testing.T) {
	const stocks = 1000
	inputs := randomInputs(stocks)
	single := newRuntime(t, 1)
	want, err := recipe{}.load(t, single).Predict(inputs, stocks)
	must.Do(err)
	for _, threads := range []int{2, 7} {
		rt := newRuntime(t, threads)
		if rt.Fingerprint() != single.Fingerprint() {
			t.Errorf("%d threads changed the fingerprint to %s", threads, rt.Fingerprint())
		}
		model := recipe{}.load(t, rt)
		var callers sync.WaitGroup
		for range 4 {
			callers.Go(func() {
				if got, err := model.Predict(inputs, stocks); err != nil || !reflect.DeepEqual(got, want) {
					t.Errorf("%d threads gave other bits; error %v", threads, err)
				}
			})
		}
		callers.Wait()
	}
	if !reflect.DeepEqual(inputs, randomInputs(stocks)) {
		t.Error("the inputs were written to")
	}
}

func TestAStocksPlaceInTheBatchChangesNoBit(t *testing.T) {
	const stocks, dropped = 500, 37
	model := recipe{}.load(t, newRuntime(t, 0))
	inputs := randomInputs(stocks)
	all, err := model.Predict(inputs, stocks)
	must.Do(err)
	inputs[window.Name] = inputs[window.Name][window.Len(dropped):]
	rest, err := model.Predict(inputs, stocks-dropped)
	must.Do(err)
	if !slices.Equal(rest.Scores[0], all.Scores[0][dropped:]) {
		t.Error("scores moved with their place")
	}
}

func TestNoStocksGiveNoScores(t *testing.T) {
	for _, r := range []recipe{{}, {demean: true, declared: true}} {
		got, err := r.load(t, newRuntime(t, 0)).Predict(randomInputs(0), 0)
		if err != nil || len(got.Scores) != 2 || len(got.Scores[0]) != 0 {
			t.Errorf("got %v, error %v", got, err)
		}
	}
}

func TestBadInputsAreRefusedByName(t *testing.T) {
	model := recipe{}.load(t, newRuntime(t, 0))
	inputs := randomInputs(300)
	_, err := model.Predict(inputs, 299)
	wantError(t, err, "model gru 2021-01-04", "input window has 18000 values")
	_, err = model.Predict(inputs, -1)
	wantError(t, err, "input window has")

	inputs[window.Name][window.Len(280)+3] = float32(math.NaN())
	_, err = model.Predict(inputs, 300)
	wantError(t, err, "input window holds NaN for stock 281 of 300")

	delete(inputs, mood.Name)
	_, err = model.Predict(inputs, 300)
	wantError(t, err, "input mood is missing")
}

func TestAnOutputThatOverflowsIsAnError(t *testing.T) {
	model := recipe{demean: true, declared: true}.load(t, newRuntime(t, 0))
	inputs := randomInputs(300)
	inputs[mood.Name] = slices.Repeat([]float32{math.MaxFloat32}, hidden)
	_, err := model.Predict(inputs, 300)
	wantError(t, err, "seed 0 gave score")
}

func TestCloseWaitsForPredictionsAndRefusesLaterOnes(t *testing.T) {
	model := recipe{}.load(t, newRuntime(t, 0))
	inputs := randomInputs(1000)
	started, stopped := make(chan struct{}), make(chan error)
	go func() {
		_, err := model.Predict(inputs, 1000)
		close(started)
		for err == nil {
			_, err = model.Predict(inputs, 1000)
		}
		stopped <- err
	}()
	<-started
	model.Close()
	wantError(t, <-stopped, "closed")
}
