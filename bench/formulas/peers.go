package main

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
)

//go:embed requirements.txt
var requirements []byte

func ownFile(name string) string { return filepath.Join("bench", "formulas", name) }

func (b *bench) python() string { return filepath.Join(b.environment, "bin", "python") }

// installPeers makes a virtual environment in the user's cache, once for each set of pinned versions.
func (b *bench) installPeers(ctx context.Context) error {
	cache, err := os.UserCacheDir()
	if err != nil {
		return err
	}
	sum := sha256.Sum256(requirements)
	b.environment = filepath.Join(cache, "dailyalpha", fmt.Sprintf("bench-formulas-%x", sum[:4]))
	ready := filepath.Join(b.environment, "ready")
	if _, err := os.Stat(ready); err == nil {
		return nil
	}
	fmt.Fprintln(os.Stderr, "installing Qlib and KunQuant in", b.environment)
	for _, step := range [][]string{
		{"python3", "-m", "venv", "--clear", "--without-pip", b.environment},
		{"python3", "-m", "pip", "--python", b.python(), "install", "--quiet", "--no-compile", "-r", ownFile("requirements.txt")},
	} {
		if output, err := exec.CommandContext(ctx, step[0], step[1:]...).CombinedOutput(); err != nil {
			return fmt.Errorf("installing the peers, which needs Python 3.11 with pip and must run from the repository's root: %w\n%s", err, output)
		}
	}
	return os.WriteFile(ready, nil, 0o644)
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
