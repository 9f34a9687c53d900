package service

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/dailyalpha/dailyalpha/ingest"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/store"
)

const (
	// spillRows bounds an import's memory: so many records are held before they are written.
	spillRows = 1 << 20
	// examplesPerReason is how many refusals of each kind are shown with their place.
	examplesPerReason = 5
)

// ImportReport accounts for every record of an import.
type ImportReport struct {
	Accepted    int
	New         int  // accepted records whose keys the workspace did not have
	Changed     bool // whether the workspace differs from before
	First, Last market.Date
	Refused     map[dataset.Reason]int
	Examples    []string // "path:line: what is wrong"
	Ignored     []string // columns that the dataset has no use for
}

// importer gathers chunks in the order of their files, since the later of two records wins.
type importer struct {
	tx       *store.Tx
	report   ImportReport
	held     []*dataset.Table
	heldRows int
	spill    errgroup.Group
}

// Import adds the sound records of some files to a workspace in one commit. If any file cannot be read,
// or has records and none that is sound, nothing changes.
func Import(ctx context.Context, workspace *store.Workspace, reader ingest.FileReader, paths []string) (ImportReport, error) {
	if _, err := workspace.Snapshot(); err != nil {
		return ImportReport{}, err
	}
	im := &importer{tx: workspace.Begin(), report: ImportReport{Refused: map[dataset.Reason]int{}}}
	im.spill.SetLimit(1) // writing overlaps reading, and stays in order
	defer im.tx.Discard()
	var err error
	for i := 0; i < len(paths) && err == nil; i++ {
		err = im.addFile(ctx, reader, paths[i])
	}
	if err == nil && im.report.Accepted == 0 {
		err = fmt.Errorf("%s has a header but no records", paths[0])
	}
	if err == nil {
		im.flush()
	}
	if err = errors.Join(err, im.spill.Wait()); err != nil {
		return im.report, err
	}
	im.report.New, im.report.Changed, err = commitImport(workspace, im.tx, reader.Schema)
	return im.report, err
}

func (im *importer) addFile(ctx context.Context, reader ingest.FileReader, path string) error {
	before, firstRefusal := im.report.Accepted, ""
	err := reader.Read(path, func(chunk ingest.Chunk) error {
		if firstRefusal == "" && len(chunk.Refusals) > 0 {
			firstRefusal = fmt.Sprintf("%s:%d: %s", path, chunk.Refusals[0].Row, chunk.Refusals[0].Detail)
		}
		im.report.add(path, chunk)
		im.held, im.heldRows = append(im.held, chunk.Table), im.heldRows+chunk.Table.Len()
		if im.heldRows >= spillRows {
			im.flush()
		}
		return ctx.Err()
	})
	if err == nil && im.report.Accepted == before && firstRefusal != "" {
		return fmt.Errorf("%s (every record of this file was refused, so nothing was imported)", firstRefusal)
	}
	return err
}

func (im *importer) flush() {
	held := im.held
	im.held, im.heldRows = nil, 0
	if len(held) > 0 {
		im.spill.Go(func() error { return im.tx.Append(dataset.Concat(held[0].Schema, held...)) })
	}
}

func (r *ImportReport) add(path string, chunk ingest.Chunk) {
	t := chunk.Table
	for row := 0; t.IsDated() && row < t.Len(); row++ {
		if day := t.Date(row); r.First == 0 {
			r.First, r.Last = day, day
		} else {
			r.First, r.Last = min(r.First, day), max(r.Last, day)
		}
	}
	r.Accepted += t.Len()
	for _, refusal := range chunk.Refusals {
		if r.Refused[refusal.Reason]++; r.Refused[refusal.Reason] <= examplesPerReason {
			r.Examples = append(r.Examples, fmt.Sprintf("%s:%d: %s", path, refusal.Row, refusal.Detail))
		}
	}
	for _, name := range chunk.Ignored {
		if !slices.Contains(r.Ignored, name) {
			r.Ignored = append(r.Ignored, name)
		}
	}
}
