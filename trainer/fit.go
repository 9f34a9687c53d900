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
	"runtime"
	"strconv"
	"strings"

	"github.com/dailyalpha/dailyalpha/inference/bundle"
	"github.com/dailyalpha/dailyalpha/internal/pyenv"
)

//go:embed dailyalpha_trainer/*.py
var sources embed.FS

// Job is one seed of one model to fit.
type Job struct {
	Kind   string             `json:"kind"` // one of Kinds
	Seed   int                `json:"seed"`
	Params map[string]float64 `json:"params"` // those left out take their defaults
	Inputs []bundle.Input     `json:"inputs"`
	// Train and Validation are uncompressed Arrow IPC files with one record batch a day: a fixed-size list of float32
	// for each input, under its name, and a float32 "target". All values are finite.
	Train      string `json:"train"`
	Validation string `json:"validation"`
	Out        string `json:"out"`     // the bundle's folder, which jobs with different seeds may share
	Threads    int    `json:"threads"` // 0 means all cores
}

// Fit runs one Python process, which writes the seed's graph and probes into job.Out and its progress to log.
// The seed it returns is for bundle.Write, which adds the hashes. On one machine the same job gives the same files.
func Fit(ctx context.Context, job Job, log io.Writer) (bundle.Seed, error) {
	seed, err := fit(ctx, job, log)
	if err != nil {
		return bundle.Seed{}, fmt.Errorf("fitting %s seed %d: %w", job.Kind, job.Seed, err)
	}
	return seed, nil
}

func fit(ctx context.Context, job Job, log io.Writer) (seed bundle.Seed, err error) {
	if err := job.complete(); err != nil {
		return seed, err
	}
	python, err := Python()
	if err != nil {
		return seed, err
	}
	dir, err := os.MkdirTemp("", "dailyalpha-fit-")
	if err != nil {
		return seed, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if err := stage(dir, job); err != nil {
		return seed, err
	}

	threads := strconv.Itoa(job.Threads)
	command := exec.CommandContext(ctx, python, "-B", "-m", "dailyalpha_trainer", "job.json", "result.json")
	command.Dir = dir
	command.Env = append(command.Environ(),
		"PYTHONPATH="+dir, "OMP_NUM_THREADS="+threads, "OPENBLAS_NUM_THREADS="+threads, "MKL_NUM_THREADS="+threads,
		// glibc would hand each step's large tensors back to the kernel, and fault them in again on the next.
		"MALLOC_MMAP_THRESHOLD_=1000000000", "MALLOC_TRIM_THRESHOLD_=4000000000")
	runErr := pyenv.RunLogged(command, log)
	if ctx.Err() != nil {
		return seed, ctx.Err()
	}
	return readResult(filepath.Join(dir, "result.json"), runErr)
}

// complete checks the job, fills in its defaults and makes its paths absolute.
func (j *Job) complete() (err error) {
	if j.Params, err = Resolve(j.Kind, j.Params); err != nil {
		return err
	}
	if j.Seed < 0 || j.Seed >= 1<<31 {
		return fmt.Errorf("the seed must be from 0 to %d", 1<<31-1)
	}
	if j.Threads <= 0 {
		j.Threads = runtime.GOMAXPROCS(0)
	}
	for _, path := range []*string{&j.Train, &j.Validation, &j.Out} {
		if *path == "" {
			return errors.New("the job needs a training file, a validation file and an output folder")
		}
		if *path, err = filepath.Abs(*path); err != nil {
			return err
		}
	}
	return j.checkInputs()
}

func (j *Job) checkInputs() error {
	if len(j.Inputs) == 0 {
		return errors.New("the job has no inputs")
	}
	for _, input := range j.Inputs {
		if input.PerDay {
			return fmt.Errorf("input %s is one for the whole day, but %s takes only inputs for each stock", input.Name, j.Kind)
		}
		if strings.HasSuffix(j.Kind, "gru") && (len(input.Shape) != 2 || input.Shape[0] != j.Inputs[0].Shape[0]) {
			return fmt.Errorf("input %s has shape %v, but %s needs [steps channels] with the same steps in every input",
				input.Name, input.Shape, j.Kind)
		}
	}
	return nil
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
func readResult(path string, runErr error) (bundle.Seed, error) {
	var result struct {
		Seed  bundle.Seed `json:"seed"`
		Error string      `json:"error"`
	}
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &result)
	}
	switch {
	case result.Error != "":
		return bundle.Seed{}, errors.New(result.Error)
	case runErr != nil && strings.Contains(runErr.Error(), "ModuleNotFoundError"):
		return bundle.Seed{}, fmt.Errorf("%w; run %q and leave %s unset", runErr, setupCommand, pythonVariable)
	case runErr != nil:
		return bundle.Seed{}, fmt.Errorf("the trainer stopped: %w", runErr)
	case err != nil:
		return bundle.Seed{}, fmt.Errorf("the trainer left no result: %w", err)
	}
	return result.Seed, nil
}
