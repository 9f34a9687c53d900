// Package qlibpeer runs the benchmarks' Python scripts where Qlib is installed. They import market_data.py from here.
package qlibpeer

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"github.com/dailyalpha/dailyalpha/ingest"
	"github.com/dailyalpha/dailyalpha/internal/pyenv"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/store/tablefile"
)

//go:embed requirements.txt
var requirements []byte

// Peer is a virtual environment, and a scratch folder through which data and results pass.
type Peer struct {
	Environment, Dir string
	Threads          int
}

// Start makes the environment in the user's cache, once for each set of pinned versions, and a new scratch folder.
func Start(ctx context.Context, threads int) (Peer, error) {
	python, err := pyenv.Environment{Name: "bench-qlib", Requirements: requirements}.Install(ctx, os.Stderr)
	if err != nil {
		return Peer{}, err
	}
	dir, err := os.MkdirTemp("", "dailyalpha-bench-")
	return Peer{Environment: filepath.Dir(filepath.Dir(python)), Dir: dir, Threads: threads}, err
}

// Close removes the scratch folder.
func (p Peer) Close() error { return os.RemoveAll(p.Dir) }

// Export writes tables for the scripts. Bars go as traded, and the scripts make their own adjusted series.
func (p Peer) Export(tables ...*dataset.Table) error {
	for _, t := range tables {
		path := filepath.Join(p.Dir, t.Schema.Name+".parquet")
		if _, err := tablefile.Create(path, func(emit func(*dataset.Table) error) error { return emit(t) }); err != nil {
			return err
		}
	}
	return nil
}

// Script runs a Python file on some days of the exported market, and reads the JSON that it leaves.
func (p Peer) Script(ctx context.Context, path string, days market.Calendar, result any, args ...string) error {
	args = append([]string{path, p.Dir, days[0].String(), days[len(days)-1].String(), strconv.Itoa(p.Threads)}, args...)
	command := exec.CommandContext(ctx, filepath.Join(p.Environment, "bin", "python"), args...)
	command.Env = append(os.Environ(), "PYTHONPYCACHEPREFIX="+filepath.Join(p.Environment, "bytecode"), "PYTHONPATH="+filepath.Join("bench", "qlibpeer"))
	command.Stdout, command.Stderr = os.Stderr, os.Stderr
	if err := command.Run(); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	text, err := os.ReadFile(filepath.Join(p.Dir, "result.json"))
	if err != nil {
		return err
	}
	return json.Unmarshal(text, result)
}

// Read returns the records that import would accept from the files, sorted.
func Read(schema *dataset.Schema, paths ...string) (*dataset.Table, error) {
	var tables []*dataset.Table
	for _, path := range paths {
		err := ingest.FileReader{Schema: schema, Today: market.DateOf(time.Now())}.Read(path, func(chunk ingest.Chunk) error {
			tables = append(tables, chunk.Table)
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return dataset.Merge(schema, tables...), nil
}
