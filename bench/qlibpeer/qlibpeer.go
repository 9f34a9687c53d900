// Package qlibpeer runs the benchmarks' Python scripts where Qlib is installed. They import market_data.py from here.
package qlibpeer

import (
	"context"
	_ "embed"
	"os"
	"path/filepath"
	"strconv"

	"github.com/dailyalpha/dailyalpha/bench/internal/harness"
	"github.com/dailyalpha/dailyalpha/internal/pyenv"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

//go:embed requirements.txt
var requirements []byte

// Peer is a virtual environment, and a scratch folder through which data and results pass.
type Peer struct {
	Environment, Dir string
	Threads          int
}

// Start makes the environment in the user's cache, once for each set of pinned versions.
func Start(ctx context.Context, scratch string, threads int) (Peer, error) {
	// Qlib has no build for a later Python.
	python, err := pyenv.Environment{Name: "bench-qlib", Versions: "3.12", Requirements: requirements}.Install(ctx, os.Stderr)
	return Peer{Environment: filepath.Dir(filepath.Dir(python)), Dir: scratch, Threads: threads}, err
}

// Export writes tables for the scripts. Bars go as traded, and the scripts make their own adjusted series.
func (p Peer) Export(tables ...*dataset.Table) error { return harness.WriteTables(p.Dir, tables...) }

// Script runs a Python file on some days of the exported market, and reads the JSON that it leaves.
func (p Peer) Script(ctx context.Context, path string, days market.Calendar, result any, args ...string) error {
	python := harness.Python{
		Interpreter: filepath.Join(p.Environment, "bin", "python"),
		Env:         []string{"PYTHONDONTWRITEBYTECODE=1", "PYTHONPATH=" + filepath.Join("bench", "qlibpeer")},
	}
	args = append([]string{days[0].String(), days[len(days)-1].String(), strconv.Itoa(p.Threads)}, args...)
	return python.AskIn(ctx, p.Dir, result, path, args...)
}
