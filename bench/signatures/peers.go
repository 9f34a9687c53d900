package main

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/dailyalpha/dailyalpha/features/signature/signaturetest"
	"github.com/dailyalpha/dailyalpha/trainer"
)

var (
	//go:embed requirements.txt
	requirements string
	//go:embed peers.py
	script string
)

// installPeers returns the interpreter of an environment with the two libraries. It borrows the trainer's packages,
// because pysiglib imports torch, which is too large to install twice.
func installPeers(ctx context.Context) (python string, err error) {
	base, err := trainer.Python()
	if err != nil {
		if base, err = trainer.Setup(ctx, os.Stderr); err != nil {
			return "", err
		}
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256([]byte(base + requirements))
	dir := filepath.Join(cache, "dailyalpha", fmt.Sprintf("signatures-%x", sum[:4]))
	python, ready := filepath.Join(dir, "bin", "python"), filepath.Join(dir, "ready")
	if _, err := os.Stat(ready); err == nil {
		return python, nil
	}
	fmt.Fprintln(os.Stderr, "installing iisignature and pysiglib in", dir)
	const borrow = `import pathlib, sys, sysconfig
own = sysconfig.get_path("purelib", vars={"base": sys.argv[1]})
pathlib.Path(own, "trainer.pth").write_text(sysconfig.get_path("purelib"))`
	pins := slices.DeleteFunc(strings.Split(requirements, "\n"), func(line string) bool { return line == "" || line[0] == '#' })
	tools := slices.DeleteFunc(slices.Clone(pins), func(pin string) bool {
		return !strings.HasPrefix(pin, "setuptools") && !strings.HasPrefix(pin, "wheel")
	})
	install := []string{python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-build-isolation"}
	for _, step := range [][]string{
		{base, "-m", "venv", "--clear", dir},
		{base, "-c", borrow, dir},
		slices.Concat(install, tools), // iisignature is built from source, against the numpy that is there
		slices.Concat(install, pins),
	} {
		command := exec.CommandContext(ctx, step[0], step[1:]...)
		command.Stdout, command.Stderr = os.Stderr, os.Stderr
		if err := command.Run(); err != nil {
			return "", fmt.Errorf("installing the peers in %s: %w; they need Python's venv module and headers, and a C++ compiler", dir, err)
		}
	}
	return python, os.WriteFile(ready, nil, 0o644)
}

// askPeers writes the paths to a file and runs one of the script's commands on it.
func (b *bench) askPeers(ctx context.Context, command string, paths [][]signaturetest.Point, more ...int) (file string, output []byte, err error) {
	values := make([]float64, 0, len(paths)*len(paths[0])*len(paths[0][0]))
	for _, path := range paths {
		for _, point := range path {
			values = append(values, point[:]...)
		}
	}
	file = filepath.Join(b.dir, "paths")
	if err := os.WriteFile(file, arrow.Float64Traits.CastToBytes(values), 0o644); err != nil {
		return "", nil, err
	}
	args := []string{"-c", script, command, file, strconv.Itoa(len(paths[0]))}
	for _, number := range more {
		args = append(args, strconv.Itoa(number))
	}
	process := exec.CommandContext(ctx, b.python, args...)
	process.Stderr = os.Stderr
	if output, err = process.Output(); err != nil {
		return "", nil, fmt.Errorf("peers.py %s: %w", command, err)
	}
	return file, output, nil
}
