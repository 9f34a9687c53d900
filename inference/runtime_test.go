package inference_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dailyalpha/dailyalpha/inference"
	"github.com/dailyalpha/dailyalpha/inference/catalog"
	"github.com/dailyalpha/dailyalpha/inference/inferencetest"
	"github.com/dailyalpha/dailyalpha/internal/must"
)

// startVariable makes the test binary try one NewRuntime and end, since a process can load only one library.
const startVariable = "INFERENCE_TEST_START"

func TestMain(m *testing.M) {
	if provider, library, ok := strings.Cut(os.Getenv(startVariable), " "); ok {
		if _, err := inference.NewRuntime(inference.Options{Provider: provider, Library: library, Device: 99}); err != nil {
			fmt.Println(err)
		}
		return
	}
	m.Run()
}

func TestStartingGivesOneLineOfOursOrNothing(t *testing.T) {
	notALibrary := filepath.Join(t.TempDir(), "library.so")
	must.Do(os.WriteFile(notALibrary, []byte("text"), 0o600))
	for start, want := range map[string]string{
		"cpu " + inferencetest.Library(t):  "",
		"cuda " + inferencetest.Library(t): "CUDA device 99 is not usable",
		"cpu " + notALibrary:               "is not a usable ONNX Runtime library",
		"cpu " + notALibrary + ".absent":   `run "dailyalpha setup"`,
		"gpu ":                             "choose cpu or cuda",
	} {
		command := exec.CommandContext(t.Context(), os.Args[0])
		command.Env = append(os.Environ(), startVariable+"="+start)
		var stderr strings.Builder
		command.Stderr = &stderr
		output, err := command.Output()
		must.Do(err)
		t.Logf("%s", output)
		if stderr.Len() > 0 || !strings.Contains(string(output), want) || strings.Count(string(output), "\n") != min(len(want), 1) {
			t.Errorf("%s: printed %q and, to stderr, %q; want only %q", start, output, stderr.String(), want)
		}
	}
}

func TestASecondLibraryIsRefused(t *testing.T) {
	newRuntime(t, 0)
	_, err := inference.NewRuntime(inference.Options{Library: os.Args[0]})
	wantError(t, err, "already uses")
}

func loadStarters(t *testing.T, rt *inference.Runtime) {
	t.Helper()
	starters, err := catalog.Read(t.TempDir())
	must.Do(err)
	if len(starters.Versions()) == 0 {
		t.Skip("no starter bundles are embedded")
	}
	for _, version := range starters.Versions() {
		b, err := version.Open()
		must.Do(err)
		model, err := rt.Load(b)
		must.Do(err)
		model.Close()
	}
}

func TestEveryStarterPassesItsProbes(t *testing.T) { loadStarters(t, newRuntime(t, 0)) }

func TestAProcessorWithoutTheKernelsScoresToo(t *testing.T) {
	const tests = "TestTilesGiveWhatOneBatchGives|TestAStocksPlaceInTheBatchChangesNoBit|TestEveryStarterPassesItsProbes"
	command := exec.Command(os.Args[0], "-test.v", "-test.run", tests)
	command.Env = append(os.Environ(), "GODEBUG=cpu.all=off")
	if output, err := command.CombinedOutput(); err != nil || strings.Count(string(output), "--- PASS") != 3 {
		t.Fatalf("%v\n%s", err, output)
	}
}
