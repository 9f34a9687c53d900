package main

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"runtime"
	"strconv"

	"github.com/dailyalpha/dailyalpha/bench/internal/harness"
)

// agreement is how far a voted score, whose deviation is 1, may differ.
const agreement = 1e-4

// peer is one way to do the work in Python. Its exported fields are the script's answers.
type peer struct {
	*bench
	name, title string
	cost        harness.Cost // of its last job

	Tiles      json.RawMessage
	Closes     []harness.Cost
	CPU        float64
	Difference float64
}

func (p *peer) ask(ctx context.Context, job string, days int, more ...string) error {
	return p.python.Ask(ctx, p, "bench/close/close_peer.py", append(more, job, "--peer", p.name, "--days", strconv.Itoa(days),
		"--workspace", p.workspace, "--out", filepath.Join(p.scratch, "peer.parquet"), "--threads", strconv.Itoa(runtime.GOMAXPROCS(0)))...)
}

// closes finds each model's best tile, and times the last closes.
func (p *peer) closes(ctx context.Context) error {
	if err := p.ask(ctx, "closes", closes); err != nil {
		return err
	}
	p.cost = median(p.Closes)
	return p.check(ctx, closes)
}

// batch times a whole process, which is told the tiles.
func (p *peer) batch(ctx context.Context) error {
	cost, err := harness.Measure(func() error { return p.ask(ctx, "batch", *days, "--tiles", string(p.Tiles)) })
	if err != nil {
		return err
	}
	p.cost = harness.Cost{Wall: cost.Wall, CPU: p.CPU}
	return p.check(ctx, *days)
}

func (p *peer) check(ctx context.Context, days int) error {
	if err := p.ask(ctx, "compare", days); err != nil {
		return err
	}
	if p.Difference > agreement {
		return fmt.Errorf("the scores of %s differ from the engine's by %.1e (limit %g)", p.title, p.Difference, agreement)
	}
	return nil
}
