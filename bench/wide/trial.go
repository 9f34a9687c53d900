package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/rig"
	"github.com/dailyalpha/dailyalpha/market"
)

// trial is the jobs' work on one market.
type trial struct {
	size
	*tester
	dir     string
	dates   market.Calendar
	desk    *rig.Desk
	wanted  *regexp.Regexp
	results *table
}

func newTrial(h *tester, s size, wanted *regexp.Regexp, results *table) *trial {
	t := &trial{size: s, tester: h, dir: filepath.Join(*keep, s.String()), dates: s.calendar(), wanted: wanted, results: results}
	if *keep == "" {
		t.dir = h.TempDir()
	}
	must.Do(os.MkdirAll(t.dir, 0o777))
	// The simulator's gigabytes end with its process.
	if output, err := exec.Command(must.Get(os.Executable()), "-markets", s.String(), "-write", t.dir).CombinedOutput(); err != nil {
		h.Fatalf("simulating: %v: %s", err, output)
	}
	syscall.Sync() // or the first commit waits for these files
	t.desk = t.deskIn(deskFolder)
	return t
}

func (t *trial) path(name string) string { return filepath.Join(t.dir, name) }

// deskIn gives a folder one light signal, since inference has benchmarks of its own.
func (t *trial) deskIn(folder string) *rig.Desk {
	desk := rig.NewDesk(t)
	desk.Dir = t.path(folder)
	must.Do(os.MkdirAll(desk.Dir, 0o777))
	signal := config.NewSignal("mlp", "gbdt")
	signal.ICWindow, signal.MinICs = icWindow, 2
	desk.Settings.Signals[config.DefaultSignal] = signal
	return desk
}

// ago returns the date so many trading days before the history's last.
func (t *trial) ago(days int) string { return t.dates[t.days-1-days].String() }

// measure runs a command, whose work should be in proportion to input.
func (t *trial) measure(name string, input int, desk *rig.Desk, args ...string) {
	must.Do(t.ctx.Err())
	// A child's peak memory starts from its parent's, so that is brought down to what the parent holds now.
	debug.FreeOSMemory()
	must.Do(os.WriteFile("/proc/self/clear_refs", []byte("5"), 0))
	p := desk.Run(args...)
	cpu := p.ProcessState.UserTime() + p.ProcessState.SystemTime()
	t.record(name, cost{input: input, wall: time.Since(p.Started), cpu: cpu, megabytes: p.PeakMB()})
}

// job measures a command that no other needs.
func (t *trial) job(name string, input int, args ...string) {
	if t.wanted.MatchString(name) {
		t.measure(name, input, t.desk, args...)
	}
}

func (t *trial) record(name string, c cost) {
	fmt.Fprintf(os.Stderr, "%-11v %-28s %v\n", t.size, name, c)
	t.results.add(name, t.size, c)
}

// discard frees the disk.
func (t *trial) discard(name string) {
	if *keep == "" {
		must.Do(os.RemoveAll(t.path(name)))
	}
}
