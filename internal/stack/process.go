package stack

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const (
	startTimeout = 3 * time.Minute
	stopTimeout  = 30 * time.Second
	probeTimeout = 5 * time.Second
	probeEvery   = 100 * time.Millisecond
)

// process is one server, with a folder for its settings, data, log and process id.
type process struct {
	dir       string
	addresses []string
	detached  bool // it outlives the program that starts it
	shared    bool // several tests use it
	exited    chan struct{}
}

func (p *process) file(name string) string { return filepath.Join(p.dir, name) }

// pid returns 0 unless the server runs. Ids are reused, so the process must also name this server's folder.
func (p *process) pid() int {
	text, err := os.ReadFile(p.file("pid"))
	if err != nil {
		return 0
	}
	pid, err := strconv.Atoi(string(text))
	if err != nil || pid <= 1 || !strings.Contains(commandLine(pid), p.dir+string(filepath.Separator)) {
		return 0
	}
	return pid
}

// start runs the command and returns when probe succeeds.
func (p *process) start(command *exec.Cmd, probe func(context.Context) error) (err error) {
	for _, address := range p.addresses {
		if err := awaitFree(address); err != nil {
			return fmt.Errorf("%w; stop what is listening there", err)
		}
	}
	log, err := os.OpenFile(p.file("log"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, log.Close()) }()
	command.Dir, command.Stdout, command.Stderr = p.dir, log, log
	command.SysProcAttr = processAttributes(p.detached)
	started, exited := make(chan error), make(chan struct{})
	go func() {
		// Linux ties a child to the thread that started it, so that thread has to last.
		runtime.LockOSThread()
		defer close(exited)
		err := command.Start()
		started <- err
		if err == nil {
			_ = command.Wait() // servers end by being killed
		}
	}()
	if err := <-started; err != nil {
		return err
	}
	p.exited = exited
	err = os.WriteFile(p.file("pid"), []byte(strconv.Itoa(command.Process.Pid)), 0o600)
	if err == nil {
		err = p.await(probe)
	}
	if err != nil {
		_ = command.Process.Kill() // it may have ended by itself
		output, readErr := os.ReadFile(p.file("log"))
		return errors.Join(fmt.Errorf("%w; %s ends:\n%s", err, p.file("log"), tail(output)), readErr)
	}
	return nil
}

func (p *process) await(probe func(context.Context) error) error {
	deadline := time.After(startTimeout)
	for {
		ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
		err := probe(ctx)
		cancel()
		if err == nil {
			return nil
		}
		select {
		case <-p.exited:
			return errors.New("the server ended as it started")
		case <-deadline:
			return fmt.Errorf("the server is not ready after %s: %w", startTimeout, err)
		case <-time.After(probeEvery):
		}
	}
}

func (p *process) signal(signal syscall.Signal) error {
	if pid := p.pid(); pid != 0 {
		if err := syscall.Kill(pid, signal); !errors.Is(err, syscall.ESRCH) {
			return err
		}
	}
	return nil
}

// end sends the signal and waits until the server has let go of its ports.
func (p *process) end(signal syscall.Signal) error {
	if p.pid() == 0 {
		return nil
	}
	if err := p.signal(signal); err != nil {
		return err
	}
	for deadline := time.Now().Add(stopTimeout); time.Now().Before(deadline); time.Sleep(probeEvery / 5) {
		if p.pid() == 0 && checkFree(p.addresses[0]) == nil {
			if p.exited != nil {
				<-p.exited
			}
			return nil
		}
	}
	return fmt.Errorf("the server in %s is still there %s after the signal %q", p.dir, stopTimeout, signal)
}

// stop gives the server a chance to shut down in good order.
func (p *process) stop() error {
	if p.end(syscall.SIGTERM) == nil {
		return nil
	}
	return p.end(syscall.SIGKILL)
}

// awaitFree allows for a child that is being started, which holds copies of sockets that its parent has closed.
func awaitFree(address string) error {
	err := checkFree(address)
	for tries := 10; err != nil && tries > 0; tries-- {
		time.Sleep(probeEvery)
		err = checkFree(address)
	}
	return err
}

func checkFree(address string) error {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	return listener.Close()
}
