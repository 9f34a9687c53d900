// Package rig runs the real binary as a user would, for tests and benchmarks.
package rig

import (
	"bytes"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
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
	p := &Process{Cmd: exec.Command(Binary(), append(args, "--dir", d.Dir)...), ended: make(chan struct{})}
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
