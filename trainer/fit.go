// Package trainer runs the Python code that fits models. Its sources are embedded, so the binary is all a user needs
// beside Python itself.
package trainer

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/dailyalpha/dailyalpha/internal/pyenv"
)

//go:embed dailyalpha_trainer/*.py
var sources embed.FS

// Fit runs one Python process, which writes the seed's graph and probes into a folder and its progress to log.
// It has one thread, so that the files do not depend on the number of cores: on one machine the same job gives the same files.
func Fit(ctx context.Context, job Job, out string, log io.Writer) (Fitted, error) {
	fitted, err := fit(ctx, job, out, log)
	if err != nil {
		return Fitted{}, fmt.Errorf("fitting %s seed %d: %w", job.Kind, job.Seed, err)
	}
	return fitted, nil
}

func fit(ctx context.Context, job Job, out string, log io.Writer) (none Fitted, err error) {
	if job.Params, err = Resolve(job.Kind, job.Params); err != nil {
		return none, err
	}
	if out, err = filepath.Abs(out); err != nil {
		return none, err
	}
	if err := CheckInputs(job.Kind, job.Inputs); err != nil {
		return none, err
	}
	python, err := Python()
	if err != nil {
		return none, err
	}
	dir, err := os.MkdirTemp("", "dailyalpha-fit-")
	if err != nil {
		return none, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if err := stage(dir, job); err != nil {
		return none, err
	}

	command := exec.CommandContext(ctx, python, "-B", "-m", "dailyalpha_trainer", "job.json", out, "result.json")
	command.Dir = dir
	command.Env = append(command.Environ(),
		"PYTHONPATH="+dir, "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "MKL_NUM_THREADS=1",
		// glibc would hand each step's large tensors back to the kernel, and fault them in again on the next.
		"MALLOC_MMAP_THRESHOLD_=1000000000", "MALLOC_TRIM_THRESHOLD_=4000000000")
	runErr := pyenv.RunLogged(command, log)
	if ctx.Err() != nil {
		return none, ctx.Err()
	}
	return readResult(filepath.Join(dir, "result.json"), runErr)
}

func stage(dir string, job Job) error {
	if err := os.CopyFS(dir, sources); err != nil {
		return err
	}
	text, err := json.Marshal(job)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "job.json"), text, 0o600)
}

// readResult prefers the trainer's own account of a failure to the process's exit status.
func readResult(path string, runErr error) (Fitted, error) {
	var result struct {
		Fitted
		Error string `json:"error"`
	}
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &result)
	}
	switch {
	case result.Error != "":
		return Fitted{}, errors.New(result.Error)
	case runErr != nil && strings.Contains(runErr.Error(), "ModuleNotFoundError"):
		return Fitted{}, fmt.Errorf("%w; run %q and leave %s unset", runErr, setupCommand, pythonVariable)
	case runErr != nil:
		return Fitted{}, fmt.Errorf("the trainer stopped: %w", runErr)
	case err != nil:
		return Fitted{}, fmt.Errorf("the trainer left no result: %w", err)
	}
	return result.Fitted, nil
}
