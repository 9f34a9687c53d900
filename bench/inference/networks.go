package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/dailyalpha/dailyalpha/inference/session"
)

var stockTiles = []int{16, 32, 64, 128, 256, 512, 1024}

// stock is the unchanged file in ONNX Runtime with its default settings, every graph optimiser included.
type stock struct {
	threads       int
	shared, alone *session.Session // with all the threads inside a run, and with one
}

func (b *bench) compareNetwork(ctx context.Context, kind string) (err error) {
	model, graph, err := b.load(kind)
	if err != nil {
		return err
	}
	defer model.Close()
	peer := stock{threads: b.threads}
	inputs, outputs := []string{window.Name}, []string{"score"}
	if peer.shared, err = session.Open(graph, inputs, outputs, session.Options{Threads: b.threads}); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, peer.shared.Close()) }()
	if peer.alone, err = session.Open(graph, inputs, outputs, session.Options{Threads: 1}); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, peer.alone.Close()) }()

	fmt.Printf("\n%s 2 x 64, against stock ONNX Runtime\n", strings.ToUpper(kind))
	fmt.Printf("%7s %8s %10s %7s %11s %6s %7s %11s\n", "stocks", "engine", "one batch", "ratio", "best tiles", "tile", "ratio", "difference")
	for _, stocks := range sizes {
		if err := b.compareSize(ctx, engineScorer(model), peer, stocks); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) compareSize(ctx context.Context, engine scorer, peer stock, stocks int) error {
	rows := randomRows(stocks)
	tile, err := peer.bestTile(ctx, rows[:window.Len(min(stocks, marketSize))])
	if err != nil {
		return err
	}
	timings, err := race(ctx, b.rounds, rows, engine, peer.oneBatch, peer.inTiles(tile))
	if err != nil {
		return err
	}
	ours, batch, tiled := timings[0], timings[1], timings[2]
	batchGap, batchErr := checkAgreement(ours.scores, batch.scores)
	tiledGap, tiledErr := checkAgreement(ours.scores, tiled.scores)
	ratio, verdict := batch.milliseconds/ours.milliseconds, ""
	if stocks == marketSize {
		verdict = fmt.Sprintf("  target of %gx met", speedTarget)
		if ratio < speedTarget {
			verdict = fmt.Sprintf("  target of %gx MISSED", speedTarget)
		}
	}
	fmt.Printf("%7d %8.1f %10.1f %6.2fx %11.1f %6d %6.2fx %11.1e%s\n", stocks, ours.milliseconds, batch.milliseconds, ratio,
		tiled.milliseconds, tile, tiled.milliseconds/ours.milliseconds, max(batchGap, tiledGap), verdict)
	return errors.Join(batchErr, tiledErr)
}

func (s stock) bestTile(ctx context.Context, rows []float32) (int, error) {
	var scorers []scorer
	for _, tile := range stockTiles {
		scorers = append(scorers, s.inTiles(tile))
	}
	timings, err := race(ctx, 3, rows, scorers...)
	if err != nil {
		return 0, err
	}
	best := 0
	for i := range timings {
		if timings[i].milliseconds < timings[best].milliseconds {
			best = i
		}
	}
	return stockTiles[best], nil
}

func (s stock) oneBatch(rows []float32) ([]float32, error) {
	scores := make([]float32, len(rows)/window.Width())
	return scores, runStock(s.shared, rows, scores)
}

// inTiles spreads tiles over the threads. Unlike the engine, it does not pad the last.
func (s stock) inTiles(tile int) scorer {
	return func(rows []float32) ([]float32, error) {
		scores := make([]float32, len(rows)/window.Width())
		var group errgroup.Group
		group.SetLimit(s.threads)
		for first := 0; first < len(scores); first += tile {
			end := min(first+tile, len(scores))
			group.Go(func() error { return runStock(s.alone, rows[window.Len(first):window.Len(end)], scores[first:end]) })
		}
		return scores, group.Wait()
	}
}

func runStock(s *session.Session, rows, scores []float32) error {
	stocks := int64(len(scores))
	return s.Run(
		[]session.Tensor{{Dims: []int64{stocks, int64(window.Shape[0]), int64(window.Shape[1])}, Values: rows}},
		[]session.Tensor{{Dims: []int64{stocks}, Values: scores}})
}
