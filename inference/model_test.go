package inference_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"testing"

	"github.com/dailyalpha/dailyalpha/inference/bundle"
	"github.com/dailyalpha/dailyalpha/internal/must"
)

func TestABundleThatFailsAProbeIsRefused(t *testing.T) {
	for _, tamper := range []func([]bundle.Probe){
		func(probes []bundle.Probe) { probes[0].Score[2] += 0.11 },
		func(probes []bundle.Probe) { probes[1].Deviation[7] -= 0.11 },
	} {
		b, _ := recipe{tamper: tamper}.write(t)
		_, err := newRuntime(t, 0).Load(b)
		wantError(t, err, "model gru 2021-01-04: probe differs by 0.11 (limit 1e-4); export the bundle again")
	}
}

func TestUndeclaredInteractionIsRefused(t *testing.T) {
	b, _ := recipe{demean: true}.write(t)
	_, err := newRuntime(t, 0).Load(b)
	wantError(t, err, "model gru 2021-01-04", "set stocks_interact")
}

func TestADamagedGraphIsRefused(t *testing.T) {
	b, dir := recipe{}.write(t)
	must.Do(os.WriteFile(filepath.Join(dir, "1.onnx"), recipe{}.graph(1)[:500], 0o600))
	_, err := newRuntime(t, 0).Load(b)
	wantError(t, err, "1.onnx does not match its hash")
	_, err = newRuntime(t, 0).Load(rewrite(t, dir, b.Manifest))
	wantError(t, err, "1.onnx: not an ONNX file")
}

func TestAManifestThatDisagreesWithItsGraphIsRefused(t *testing.T) {
	b, dir := recipe{}.write(t)
	manifest := b.Manifest
	manifest.Outputs.Score = "alpha"
	_, err := newRuntime(t, 0).Load(rewrite(t, dir, manifest))
	wantError(t, err, "model gru 2021-01-04", "alpha")

	manifest = b.Manifest
	manifest.Inputs[0].Shape = []int{channels, steps}
	_, err = newRuntime(t, 0).Load(rewrite(t, dir, manifest))
	wantError(t, err, "model gru 2021-01-04", "window")
}

func residentMB(t *testing.T) int {
	t.Helper()
	debug.FreeOSMemory()
	text, err := os.ReadFile("/proc/self/statm")
	must.Do(err)
	var total, resident int
	_, err = fmt.Sscan(string(text), &total, &resident)
	must.Do(err)
	return resident * os.Getpagesize() >> 20
}

func TestMemoryStaysFlatOverLoadsAndCloses(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("reads /proc")
	}
	rt := newRuntime(t, 2)
	good, _ := recipe{}.write(t)
	refused, _ := recipe{tamper: func(probes []bundle.Probe) { probes[0].Score[0]++ }}.write(t)
	inputs := randomInputs(400)
	cycle := func(count int) int {
		for range count {
			model, err := rt.Load(good)
			must.Do(err)
			_, err = model.Predict(inputs, 400)
			must.Do(err)
			model.Close()
			if _, err := rt.Load(refused); err == nil {
				t.Fatal("a bad probe passed")
			}
		}
		return residentMB(t)
	}
	// One session left open in each cycle would add over 200 MB.
	before, after := cycle(40), cycle(200)
	t.Logf("%d MB, then %d MB", before, after)
	if after > before+32 {
		t.Errorf("200 cycles took resident memory from %d to %d MB", before, after)
	}
}
