// Package layers holds the tests of which package may import which.
package layers

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/dailyalpha/dailyalpha/internal/must"
)

const module = "github.com/dailyalpha/dailyalpha/"

// layers lists the top folders, lowest first. A package imports only from its own layer and those before it.
var layers = [][]string{
	{"internal/parallel", "internal/pyenv", "internal/uplot", "internal/wait"},
	{"market", "crosssection"},
	{"config", "internal/sim"},
	{"features", "internal/chconn"},
	{"aggregate", "inference", "portfolio"},
	{"engine", "trainer"},
	{"ingest", "sink", "store", "internal/memfeed"},
	{"service"},
	{"doctor", "monitor", "research"},
	{"cmd"},
}

func layerOf(path string) int {
	return slices.IndexFunc(layers, func(folders []string) bool {
		return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(path+"/", module+folder+"/") })
	})
}

// product returns what each package of the binary imports.
func product() map[string][]string {
	listing := must.Get(exec.Command("go", "list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"cmd/dailyalpha").Output())
	imports := map[string][]string{}
	for line := range strings.Lines(string(listing)) {
		fields := strings.Fields(line)
		imports[fields[0]] = fields[1:]
	}
	return imports
}

func TestImportsPointDown(t *testing.T) {
	for path, imports := range product() {
		if strings.HasPrefix(path, module) && layerOf(path) < 0 || strings.Contains(path, "franz-go") || path == "testing" {
			t.Errorf("%s is in the binary, and in no layer", path)
		}
		for _, imported := range imports {
			if layerOf(imported) > layerOf(path) {
				t.Errorf("%s imports %s", path, imported)
			}
		}
	}
}

func TestTheCoreHasNoClockAndDoesNoIO(t *testing.T) {
	for path, imports := range product() {
		if path != module+"engine" && path != module+"aggregate" && path != module+"crosssection" && path != module+"features/panel" {
			continue
		}
		for _, imported := range imports {
			if slices.Contains([]string{"os", "net", "io/fs", "math/rand/v2"}, imported) {
				t.Errorf("%s imports %s", path, imported)
			}
		}
	}
	uses, _ := exec.Command("grep", "-rnE", "--include=*.go", "--exclude=*_test.go", `time\.(Now|Since|Until|Sleep|After)\(`,
		"../../engine", "../../aggregate", "../../features", "../../crosssection", "../../market").Output()
	if len(uses) > 0 {
		t.Errorf("the core reads a clock:\n%s", uses)
	}
}
