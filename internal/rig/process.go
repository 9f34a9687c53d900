package rig

import (
	"bytes"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/dailyalpha/dailyalpha/internal/must"
)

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
