package trainer_test

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/dailyalpha/dailyalpha/inference/bundle"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/trainer"
)

// fakePython gives the test an empty cache, and a shell script as the python3 on its path.
func check(kind string, params map[string]float64) error {
	_, err := trainer.Resolve(kind, params)
	return err
}

func fakePython(t *testing.T, script string) {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("HOME", dir)
	t.Setenv("XDG_CACHE_HOME", dir)
	t.Setenv("DAILYALPHA_PYTHON", "")
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	if err := os.WriteFile(filepath.Join(dir, "python3"), []byte("#!/bin/sh\n"+script), 0o700); err != nil {
		t.Fatal(err)
	}
}

func smallJob(kind string, shape ...int) trainer.Job {
	return trainer.Job{Kind: kind, Inputs: []bundle.Input{{Name: "x", Shape: shape}}}
}

func TestBadJobsAreRefusedWithoutPython(t *testing.T) {
	must.Fail(t, check("lstm", nil), "choose one of agru, ")
	must.Fail(t, check("gru", map[string]float64{"trees": 5}), `no parameter "trees"`)
	must.Fail(t, check("gru", map[string]float64{"hidden": 0}), "from 1 to 4096")
	must.Fail(t, check("gbdt", map[string]float64{"rate": math.NaN()}), "rate is NaN")
	must.Fail(t, check("mlp", map[string]float64{"layers": 1.5}), "whole number")
	_, err := new(trainer.Pool).Fit(t.Context(), smallJob("agru", 180), t.TempDir(), nil)
	must.Fail(t, err, "reads sequences of days")
}

func TestResolveFillsInDefaultsThatPassItsOwnCheck(t *testing.T) {
	for _, kind := range trainer.Kinds() {
		params, err := trainer.Resolve(kind, nil)
		if err != nil || params["epochs"]+params["trees"] == 0 {
			t.Errorf("%s: got %v, error %v", kind, params, err)
		}
		if err := check(kind, params); err != nil {
			t.Error(err)
		}
	}
}

func TestResolveKeepsWhatIsGiven(t *testing.T) {
	if params := must.Get(trainer.Resolve("gru", map[string]float64{"rate": 0.5})); params["rate"] != 0.5 || params["patience"] == 0 {
		t.Errorf("got %v", params)
	}
}

func TestAFailedSetupIsNotTakenForAWholeOne(t *testing.T) {
	fakePython(t, `case "$1 $3" in
"-m install") mkdir "$7/bin" && cp "$0" "$7/bin/uv" ;; # so the script plays uv too
"venv "*) mkdir "$6/bin" && touch "$6/bin/python" ;;
*) echo "the index is unreachable"; exit 1 ;;
esac`)
	_, err := trainer.Setup(t.Context(), nil)
	must.Fail(t, err, "the index is unreachable")
	_, err = trainer.Python()
	must.Fail(t, err, "dailyalpha setup --trainer")
}

func TestACrashIsReportedByItsLastLine(t *testing.T) {
	fakePython(t, `echo Traceback; echo "ModuleNotFoundError: No module named 'torch'" >&2; exit 1`)
	t.Setenv("DAILYALPHA_PYTHON", "python3")
	_, err := new(trainer.Pool).Fit(t.Context(), smallJob("mlp", 3), t.TempDir(), nil)
	must.Fail(t, err, `No module named 'torch'; run "dailyalpha setup --trainer"`)
}

func TestCancellingStopsAFit(t *testing.T) {
	fakePython(t, "exec sleep 600")
	t.Setenv("DAILYALPHA_PYTHON", "python3")
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := new(trainer.Pool).Fit(ctx, smallJob("mlp", 3), t.TempDir(), nil); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}
