package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/dailyalpha/dailyalpha/internal/pyenv"
)

//go:embed requirements.txt
var requirements []byte

func ownFile(name string) string { return filepath.Join("bench", "formulas", name) }

func (b *bench) python() string { return filepath.Join(b.environment, "bin", "python") }

// installPeers makes a virtual environment in the user's cache, once for each set of pinned versions.
func (b *bench) installPeers(ctx context.Context) error {
	python, err := pyenv.Environment{Name: "bench-formulas", Requirements: requirements}.Install(ctx, os.Stderr)
	b.environment = filepath.Dir(filepath.Dir(python))
	return err
}

// script runs a Python file on the exported market, and reads the JSON that it leaves in the scratch folder.
func (b *bench) script(ctx context.Context, name string, result any, args ...string) error {
	days := b.history.days
	args = append([]string{ownFile(name), b.dir, days[0].String(), days[len(days)-1].String(), strconv.Itoa(b.threads)}, args...)
	command := exec.CommandContext(ctx, b.python(), args...)
	command.Env = append(os.Environ(), "PYTHONPYCACHEPREFIX="+filepath.Join(b.environment, "bytecode"))
	command.Stdout, command.Stderr = os.Stderr, os.Stderr
	if err := command.Run(); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	text, err := os.ReadFile(filepath.Join(b.dir, "result.json"))
	if err != nil {
		return err
	}
	return json.Unmarshal(text, result)
}
