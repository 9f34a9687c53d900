package rig

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/dailyalpha/dailyalpha/internal/must"
)

// Tests run several engines at once, so each takes a free port for its dashboard.
func init() { must.Do(os.Setenv("DAILYALPHA_LISTEN", "127.0.0.1:0")) }

// root returns the repository's folder.
func root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(file, "..", "..", "..")
}

// Binary returns the path of the program, built from the checkout.
var Binary = sync.OnceValue(func() string {
	path := filepath.Join(root(), ".cache", "rig", "dailyalpha")
	build := exec.Command("go", "build", "-o", path, "./cmd/dailyalpha")
	build.Dir, build.Stderr = root(), os.Stderr
	must.Do(build.Run())
	return path
})
