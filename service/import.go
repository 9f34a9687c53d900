package service

import (
	"context"
	"fmt"
	"runtime"
	"sync"

	"github.com/dailyalpha/dailyalpha/ingest"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/store"
)

// ImportSource is a file or a query.
type ImportSource struct {
	Name string
	Read func(ctx context.Context, each func(ingest.Chunk) error) (ingest.Reading, error)
}

// Import says what to add to a workspace. Of two records with one key, the later source's wins.
type Import struct {
	Schema  *dataset.Schema
	Sources []ImportSource
	// DryRun reads and judges every source, even after one has failed, and stores nothing.
	DryRun bool
	// AsTraded is the user's word for the prices, which then need show no dividend.
	AsTraded bool
	// Progress is told the percentage done.
	Progress func(done, total int)
}

// readingPercent is how much of an import's time goes to reading, before it stores.
const readingPercent = 60

// Run adds the sound records in one commit. If any source cannot be read or trusted, or has records of A-shares and
// none that is sound, nothing changes. The report says what was understood either way.
func (im Import) Run(ctx context.Context, workspace *store.Workspace) (*ImportReport, error) {
	report := &ImportReport{Refused: map[dataset.Reason]int{}}
	if _, err := workspace.Snapshot(); err != nil {
		return report, err
	}
	tx := workspace.Begin()
	defer tx.Discard()
	gathered := tx.Gather(im.Schema)
	defer gathered.Close()
	if err := im.read(ctx, report, gathered); err != nil || im.DryRun {
		return report, err
	}
	var mu sync.Mutex
	stored := 0
	err := gathered.Finish(func(pieces int) error {
		mu.Lock()
		defer mu.Unlock()
		im.Progress(readingPercent+(100-readingPercent)*stored/pieces, 100)
		stored++
		return ctx.Err()
	})
	if err == nil {
		report.New, report.Changed, err = commitImport(workspace, tx, im.Schema)
	}
	return report, err
}

// opened is a source that is being read. Its reading and error are set before its chunks end.
type opened struct {
	ImportSource
	chunks  chan ingest.Chunk
	reading ingest.Reading
	err     error
}

// open reads a few sources ahead of the one whose chunks are being taken.
func (im Import) open(ctx context.Context, readers *sync.WaitGroup) <-chan *opened {
	queue := make(chan *opened, min(2*runtime.GOMAXPROCS(0), 16))
	readers.Go(func() {
		defer close(queue)
		for _, source := range im.Sources {
			o := &opened{ImportSource: source, chunks: make(chan ingest.Chunk, 1)}
			select {
			case queue <- o:
			case <-ctx.Done():
				return
			}
			readers.Go(func() {
				defer close(o.chunks)
				o.reading, o.err = o.Read(ctx, func(chunk ingest.Chunk) error {
					select {
					case o.chunks <- chunk:
					case <-ctx.Done():
					}
					return ctx.Err()
				})
			})
		}
	})
	return queue
}

func (im Import) read(ctx context.Context, report *ImportReport, gathered *store.Gatherer) error {
	var readers sync.WaitGroup
	defer readers.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	done := 0
	var dividends ingest.Dividends
	for source := range im.open(ctx, &readers) {
		before, firstRefusal := report.Accepted, ""
		for chunk := range source.chunks {
			for i := 0; i < len(chunk.Refusals) && firstRefusal == ""; i++ {
				// Vendors put indices and funds in the same folder as stocks, and yesterday's file may be there only for its factors.
				if refusal := chunk.Refusals[i]; refusal.Reason != dataset.NotAShare && refusal.Reason != dataset.NoEarlierBar {
					firstRefusal = placed(source.Name, refusal.Row, refusal.Detail)
				}
			}
			dividends.Add(chunk.Table)
			if report.addChunk(source.Name, chunk); !im.DryRun {
				if err := gathered.Add(chunk.Table); err != nil {
					return err
				}
			}
			im.Progress(int(readingPercent*(float64(done)+chunk.Share))/len(im.Sources), 100)
		}
		if done++; ctx.Err() != nil {
			break
		}
		report.addReading(source.Name, source.reading)
		if source.err == nil && report.Accepted == before && firstRefusal != "" {
			source.err = fmt.Errorf("%s (every record of this file was refused, so nothing was imported)", firstRefusal)
		}
		if source.err != nil {
			if report.Failures = append(report.Failures, source.err); !im.DryRun {
				break
			}
		}
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case len(report.Failures) > 0:
		return report.Failures[0]
	case report.Accepted == 0 && len(report.Examples) > 0:
		return fmt.Errorf("%s (every record was refused, so nothing was imported)", report.Examples[0])
	case report.Accepted == 0:
		return fmt.Errorf("%s has a header but no records", im.Sources[0].Name)
	case im.AsTraded:
		return nil
	}
	return dividends.Judge()
}
