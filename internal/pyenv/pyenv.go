// Package pyenv keeps Python virtual environments of pinned packages in the user's cache.
package pyenv

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	installer   = "uv==0.14.0"
	readyMarker = "ready" // written last, so an interrupted set-up is never mistaken for a whole one
)

// ErrNotInstalled says that Install has not run, or has not finished.
var ErrNotInstalled = errors.New("not installed")

// Environment is a set of pinned packages.
type Environment struct {
	Name         string
	Requirements []byte
	// Versions are the Pythons that will do, such as ">=3.14". If empty, it is the one that .python-version names.
	Versions string
	// Options are further arguments of "uv pip install".
	Options []string
	// Checks are programs that must run in it, each in a process of its own.
	Checks []string
}

// Dir is named after the pinned versions, so binaries with different pins do not disturb each other.
func (e Environment) Dir() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("finding the user's cache: %w; set HOME", err)
	}
	sum := sha256.Sum256(e.Requirements)
	return filepath.Join(cache, "dailyalpha", fmt.Sprintf("%s-%x", e.Name, sum[:4])), nil
}

// Python returns the interpreter of the installed environment.
func (e Environment) Python() (string, error) {
	dir, err := e.Dir()
	if err != nil {
		return "", err
	}
	if !isReady(dir) {
		return "", ErrNotInstalled
	}
	return interpreter(dir), nil
}

// Install makes the environment if need be, and returns its interpreter. It needs python3 with pip, and one of
// the Versions on PATH.
// It is safe to repeat, to interrupt and to run in several processes at once.
func (e Environment) Install(ctx context.Context, progress io.Writer) (python string, err error) {
	if python, err = e.Python(); !errors.Is(err, ErrNotInstalled) {
		return python, err
	}
	dir, _ := e.Dir()
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return "", err
	}
	lock := flock.New(dir + ".lock")
	if _, err := lock.TryLockContext(ctx, 200*time.Millisecond); err != nil {
		return "", fmt.Errorf("waiting for another set-up of %s: %w", dir, err)
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	if !isReady(dir) {
		if err := e.build(ctx, dir, progress); err != nil {
			return "", fmt.Errorf("setting up the %s in %s: %w", e.Name, dir, err)
		}
	}
	return interpreter(dir), nil
}

// build works in place, because a virtual environment cannot be moved.
func (e Environment) build(ctx context.Context, dir string, progress io.Writer) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	tools, list := filepath.Join(dir, "tools"), filepath.Join(dir, "requirements.txt")
	if err := os.MkdirAll(tools, 0o755); err != nil {
		return err
	}
	if err := os.WriteFile(list, e.Requirements, 0o644); err != nil {
		return err
	}
	uv := filepath.Join(tools, "bin", "uv")
	venv := []string{uv, "venv", "--quiet", "--allow-existing", "--no-project", "--no-python-downloads", dir}
	if e.Versions != "" {
		venv = append(venv, "--python", e.Versions)
	}
	steps := [][]string{
		{"python3", "-m", "pip", "install", "--quiet", "--no-user", "--target", tools, installer},
		venv,
		// Where bytecode cannot be written later, as in an image, each start would compile PyTorch anew.
		append([]string{uv, "pip", "install", "--compile-bytecode", "--python", interpreter(dir), "-r", list}, e.Options...),
	}
	for _, check := range e.Checks {
		steps = append(steps, []string{interpreter(dir), "-c", check})
	}
	// The user's own variables come last, and so win.
	environment := append(mirrorVariable(ctx), os.Environ()...)
	for _, step := range steps {
		command := exec.CommandContext(ctx, step[0], step[1:]...)
		command.Env = environment
		if err := RunLogged(command, progress); err != nil {
			return cmp.Or(ctx.Err(), fmt.Errorf("%s: %w", filepath.Base(step[0]), err))
		}
	}
	return os.WriteFile(filepath.Join(dir, readyMarker), nil, 0o644)
}

// mirrorVariable passes on the index that pip is set to use, since uv does not read pip's settings.
// The address may hold a password, so it stays off the command line.
func mirrorVariable(ctx context.Context) []string {
	index := os.Getenv("PIP_INDEX_URL")
	if index == "" {
		// pip fails when the key is not set, which leaves uv on its default.
		if output, err := exec.CommandContext(ctx, "python3", "-m", "pip", "config", "get", "global.index-url").Output(); err == nil {
			index = strings.TrimSpace(string(output))
		}
	}
	if index == "" {
		return nil
	}
	return []string{"UV_DEFAULT_INDEX=" + index}
}

func interpreter(dir string) string { return filepath.Join(dir, "bin", "python") }

func isReady(dir string) bool {
	_, markerErr := os.Stat(filepath.Join(dir, readyMarker))
	_, pythonErr := os.Stat(interpreter(dir)) // a link that dangles once the system's Python is removed
	return markerErr == nil && pythonErr == nil
}
