// Package rig runs the real binary as a user would, for tests and benchmarks.
package rig

import (
	"bytes"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/inference/inferencetest"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/store"
)

// root returns the repository's folder.
func root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(file, "..", "..", "..")
}

var binary = sync.OnceValue(func() string {
	path := filepath.Join(root(), ".cache", "rig", "dailyalpha")
	build := exec.Command("go", "build", "-o", path, "./cmd/dailyalpha")
	build.Dir, build.Stderr = root(), os.Stderr
	must.Do(build.Run())
	return path
})

// Desk is a workspace with its settings.
type Desk struct {
	Dir      string
	Settings config.Settings
	t        testing.TB
}

// NewDesk returns a desk with the tables in its workspace. Its one signal has the default's name and the baseline's
// models, which need little history.
func NewDesk(t testing.TB, tables ...*dataset.Table) *Desk {
	d := &Desk{Dir: t.TempDir(), Settings: config.Default(), t: t}
	d.Settings.Signals = map[string]config.Signal{config.DefaultSignal: d.Settings.Signals[config.BaselineSignal]}
	d.Settings.Inference.Library = inferencetest.Library(t)
	must.Do(service.Store(store.Open(d.Dir), tables...))
	return d
}

// CopyTo returns a desk like this one in another folder.
func (d *Desk) CopyTo(dir string) *Desk {
	must.Do(os.CopyFS(dir, os.DirFS(d.Dir)))
	return &Desk{Dir: dir, Settings: d.Settings, t: d.t}
}

// Snapshot returns the workspace as it is now.
func (d *Desk) Snapshot() *store.Snapshot { return must.Get(store.Open(d.Dir).Snapshot()) }

// Process is a command that has been started.
type Process struct {
	*exec.Cmd
	Started time.Time
	mu      sync.Mutex
	output  bytes.Buffer
	ended   chan struct{}
}

func (p *Process) Write(text []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.Write(text)
}

// Output returns what the command has printed so far.
func (p *Process) Output() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.String()
}

// Start writes the settings, if they have changed, and starts a command. It is killed when the test ends.
func (d *Desk) Start(args ...string) *Process {
	whole := d.Settings
	whole.Signals = maps.Clone(whole.Signals)
	for name := range config.Default().Signals {
		whole.Signals[name] = d.Settings.Signals[name] // a signal that is absent is written as not enabled
	}
	path, settings := filepath.Join(d.Dir, config.FileName), must.Get(yaml.Marshal(whole))
	if written, _ := os.ReadFile(path); !bytes.Equal(written, settings) {
		must.Do(os.WriteFile(path, settings, 0o600))
	}
	p := &Process{Cmd: exec.Command(binary(), append(args, "--dir", d.Dir)...), ended: make(chan struct{})}
	p.Stdout, p.Stderr, p.Started = p, p, time.Now()
	must.Do(p.Start())
	go func() {
		_ = p.Wait() // its state is kept
		close(p.ended)
	}()
	d.t.Cleanup(p.Kill)
	return p
}

// Run runs a command to its end, which must be a success.
func (d *Desk) Run(args ...string) *Process {
	d.t.Helper()
	p := d.Start(args...)
	if !p.Succeeds() {
		d.t.Fatalf("dailyalpha %s: %s", strings.Join(args, " "), p.Output())
	}
	return p
}

// Serve starts the live engine and waits until it reads the feed.
func (d *Desk) Serve() *Process {
	d.t.Helper()
	p := d.Start("serve")
	p.Await(d.t, "\tserving")
	return p
}

// Await waits until the command has printed something.
func (p *Process) Await(t testing.TB, text string) {
	t.Helper()
	must.Eventually(t, text, func() bool { return p.Ended() || strings.Contains(p.Output(), text) })
	if !strings.Contains(p.Output(), text) {
		t.Fatalf("it ended without saying %q: %s", text, p.Output())
	}
}

// Ended reports whether the command is over.
func (p *Process) Ended() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

// Succeeds waits for the command's end and reports whether its status is 0.
func (p *Process) Succeeds() bool {
	<-p.ended
	return p.ProcessState.Success()
}

// Kill is kill -9.
func (p *Process) Kill() {
	_ = p.Process.Kill() // it may be over already
	<-p.ended
}

// Terminate sends SIGTERM, on which the command must end well.
func (p *Process) Terminate(t testing.TB) {
	t.Helper()
	if err := p.Process.Signal(syscall.SIGTERM); err != nil || !p.Succeeds() {
		t.Fatalf("it did not stop cleanly (%v): %s", err, p.Output())
	}
}

// PeakMB returns the most memory that an ended command held.
func (p *Process) PeakMB() float64 {
	peak := float64(p.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" { // which counts bytes
		peak /= 1024
	}
	return peak
}
