//go:build integration

// Package browser drives the Chromium on the PATH, for tests of pages.
package browser

import (
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"

	"github.com/dailyalpha/dailyalpha/internal/must"
)

// Start returns a browser that ends with the test.
func Start(t *testing.T) *rod.Browser {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatalf("the test needs Chromium: %v", err)
	}
	process := launcher.New().Bin(path).Leakless(false).NoSandbox(os.Geteuid() == 0).
		Set("disable-gpu").Set("disable-quic").Set("disable-background-networking").Set("disable-component-update").Set("disable-sync")
	b := rod.New().ControlURL(must.Get(process.Launch())).NoDefaultDevice().MustConnect()
	t.Cleanup(func() {
		_ = b.Close()
		process.Cleanup()
	})
	return b.Timeout(3 * time.Minute)
}
