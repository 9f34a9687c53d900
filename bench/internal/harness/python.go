package harness

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/dailyalpha/dailyalpha/internal/pyenv"
)

// Python runs a peer's scripts.
type Python struct {
	Interpreter string
	Env         []string // beyond this process's own
	Stdin       io.Reader
}

// InstallPython makes an environment in the user's cache, once for each set of pinned versions. The options are uv's.
func InstallPython(ctx context.Context, name string, requirements []byte, options ...string) (Python, error) {
	interpreter, err := pyenv.Environment{Name: "bench-" + name, Requirements: requirements, Options: options}.Install(ctx, os.Stderr)
	return Python{Interpreter: interpreter}, err
}

func (p Python) command(ctx context.Context, script string, args []string) *exec.Cmd {
	command := exec.CommandContext(ctx, p.Interpreter, append([]string{script}, args...)...)
	command.Env = append(os.Environ(), p.Env...)
	command.Stdin, command.Stderr = p.Stdin, os.Stderr
	return command
}

// Run runs a script, named from the repository's root, and returns what it prints. Its complaints go to standard error.
func (p Python) Run(ctx context.Context, script string, args ...string) ([]byte, error) {
	output, err := p.command(ctx, script, args).Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", script, err)
	}
	return output, nil
}

// Start leaves a script running until ctx ends, and returns its standard input and output.
func (p Python) Start(ctx context.Context, script string, args ...string) (io.Writer, io.Reader, error) {
	command := p.command(ctx, script, args)
	input, inputErr := command.StdinPipe()
	output, outputErr := command.StdoutPipe()
	if err := errors.Join(inputErr, outputErr); err != nil {
		return nil, nil, err
	}
	return input, output, command.Start()
}

// Ask runs a script that prints JSON, and decodes that into answer.
func (p Python) Ask(ctx context.Context, answer any, script string, args ...string) error {
	output, err := p.Run(ctx, script, args...)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(output, answer); err != nil {
		return fmt.Errorf("the output of %s: %w", script, err)
	}
	return nil
}

// AskIn is for a script that prints other things. Its first argument is dir, where it leaves its answer as result.json.
func (p Python) AskIn(ctx context.Context, dir string, answer any, script string, args ...string) error {
	command := p.command(ctx, script, append([]string{dir}, args...))
	command.Stdout = os.Stderr
	if err := command.Run(); err != nil {
		return fmt.Errorf("%s: %w", script, err)
	}
	text, err := os.ReadFile(filepath.Join(dir, "result.json"))
	if err != nil {
		return err
	}
	return json.Unmarshal(text, answer)
}
