package trainer

import (
	"bufio"
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"

	"github.com/dailyalpha/dailyalpha/internal/pyenv"
)

// resultMark comes before a job's outcome in the trainer's output.
const resultMark = "dailyalpha-result: "

//go:embed dailyalpha_trainer/*.py
var sources embed.FS

// process is a Python that fits one job after another. It ends by itself if this program is killed.
type process struct {
	kind   string
	dir    string // holds the sources
	kill   context.CancelFunc
	jobs   io.Writer
	output *bufio.Reader // ends with the error of the process, if it has one
}

func start(kind string) (*process, error) {
	python, err := Python()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "dailyalpha-fit-")
	if err != nil {
		return nil, err
	}
	life, kill := context.WithCancel(context.Background())
	command := exec.CommandContext(life, python, "-m", "dailyalpha_trainer")
	command.Dir = dir
	command.Env = append(command.Environ(),
		"PYTHONPATH="+dir, "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "MKL_NUM_THREADS=1",
		// glibc would hand each step's large tensors back to the kernel, and fault them in again on the next.
		"MALLOC_MMAP_THRESHOLD_=1000000000", "MALLOC_TRIM_THRESHOLD_=4000000000")
	jobs, err := command.StdinPipe()
	if err = cmp.Or(err, os.CopyFS(dir, sources)); err != nil {
		kill()
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	output, printed := io.Pipe()
	go func() { printed.CloseWithError(pyenv.RunLogged(command, printed)) }()
	return &process{kind: kind, dir: dir, kill: kill, jobs: jobs, output: bufio.NewReader(output)}, nil
}

func (p *process) fit(ctx context.Context, job Job, out string, log io.Writer) (Fitted, error) {
	request, err := json.Marshal(struct {
		Job
		Out string `json:"out"`
	}{job, out})
	if err != nil {
		return Fitted{}, err
	}
	defer context.AfterFunc(ctx, p.kill)()
	go func() { _, _ = p.jobs.Write(append(request, '\n')) }() // it fails only if the process has ended, which the output tells
	for {
		line, err := p.output.ReadString('\n')
		line, result, done := strings.Cut(line, resultMark)
		if _, err := io.WriteString(cmp.Or(log, io.Discard), line); err != nil {
			return Fitted{}, err
		}
		switch {
		case ctx.Err() != nil:
			return Fitted{}, ctx.Err()
		case err != nil && strings.Contains(err.Error(), "ModuleNotFoundError"):
			return Fitted{}, fmt.Errorf("%w; run %q and leave %s unset", err, setupCommand, pythonVariable)
		case err != nil:
			return Fitted{}, fmt.Errorf("the trainer stopped: %w", err)
		case done:
			return parseResult(result)
		}
	}
}

func parseResult(text string) (Fitted, error) {
	var result struct {
		Fitted
		Error string `json:"error"`
	}
	if err := json.Unmarshal([]byte(text), &result); err != nil {
		return Fitted{}, fmt.Errorf("the trainer's result: %w", err)
	}
	if result.Error != "" {
		return Fitted{}, errors.New(result.Error)
	}
	return result.Fitted, nil
}

func (p *process) close() error {
	p.kill()
	_, _ = io.Copy(io.Discard, p.output) // waits for its end, whose error is only that it was killed
	return os.RemoveAll(p.dir)
}
