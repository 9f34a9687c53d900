// Package trainer runs the Python code that fits models. Its sources are embedded, so the binary is all a user needs
// beside Python itself.
package trainer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"sync"
)

// Pool keeps Python running between fits, as a small one takes less time than loading its library.
// It never holds more processes than have worked at once. The zero Pool is ready, and is safe for concurrent use.
type Pool struct {
	mu   sync.Mutex
	idle []*process
}

// Fit writes a seed's graph and probes into a folder and its progress to log, which may be nil.
// Python has one thread, so that the files do not depend on the number of cores: on one machine the same job gives the same files.
func (p *Pool) Fit(ctx context.Context, job Job, out string, log io.Writer) (Fitted, error) {
	fitted, err := p.fit(ctx, job, out, log)
	if err != nil {
		return Fitted{}, fmt.Errorf("fitting %s seed %d: %w", job.Kind, job.Seed, err)
	}
	return fitted, nil
}

func (p *Pool) fit(ctx context.Context, job Job, out string, log io.Writer) (none Fitted, err error) {
	if job.Params, err = Resolve(job.Kind, job.Params); err != nil {
		return none, err
	}
	if out, err = filepath.Abs(out); err != nil {
		return none, err
	}
	if err := CheckInputs(job.Kind, job.Inputs); err != nil {
		return none, err
	}
	python, err := p.take(job.Kind)
	if err != nil {
		return none, err
	}
	fitted, err := python.fit(ctx, job, out, log)
	if err != nil {
		return none, errors.Join(err, python.close())
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, python)
	return fitted, nil
}

// take returns a process that has fitted only this kind, since the libraries' copies of OpenMP do not mix.
func (p *Pool) take(kind string) (*process, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) > 0 {
		at := max(0, slices.IndexFunc(p.idle, func(python *process) bool { return python.kind == kind }))
		python := p.idle[at]
		if p.idle = slices.Delete(p.idle, at, at+1); python.kind == kind {
			return python, nil
		}
		if err := python.close(); err != nil {
			return nil, err
		}
	}
	return start(kind)
}

// Close ends the processes. No fit may be under way.
func (p *Pool) Close() (err error) {
	for _, python := range p.idle {
		err = errors.Join(err, python.close())
	}
	p.idle = nil
	return err
}
