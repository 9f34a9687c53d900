package main

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/dailyalpha/dailyalpha/inference/session"
)

// job is a model that export.py writes.
type job struct {
	model, title string
	products     float64 // multiplications in its matrix products, for one stock; 0 for trees
}

const (
	gruProducts       = 30 * (6 + 64 + 64 + 64) * 3 * 64
	attentionProducts = 30 * (64 + 1) * 64
)

var jobs = []job{
	{"gru", "GRU, 2 × 64: the target is 2× the fastest, or 80% of the matrix-multiply ceiling", gruProducts},
	{"agru", "AGRU, 2 × 64: the same target", gruProducts + attentionProducts},
	{"gbdt", "400 trees of 63 leaves: the target is 3× the faster", 0},
}

// peer scores in tiles of any of these sizes.
type peer struct {
	name    string
	tiles   []int
	inTiles func(tile int) scorer
}

var usualTiles = []int{16, 32, 64, 128, 256, 512, 1024}

func (b *bench) compare(ctx context.Context, j job) (err error) {
	model, graph, err := b.load(j.model)
	if err != nil {
		return err
	}
	defer model.Close()
	stock, err := session.Open(graph, []string{window.Name}, []string{"score"}, session.Options{Threads: 1})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, stock.Close()) }()
	peers := []peer{b.stockPeer(stock)}
	if j.products == 0 {
		peers = append(peers, b.trainer.peer("LightGBM", j.model, []int{0}))
	} else {
		peers = append(peers, b.openVINO.peer("OpenVINO", j.model, usualTiles), b.trainer.peer("PyTorch", j.model, usualTiles))
	}

	fmt.Printf("\n%s\n%7s %8s", j.title, "stocks", "engine")
	for _, p := range peers {
		fmt.Printf(" %15s", p.name)
	}
	fmt.Printf(" %7s %10s\n", "ratio", "difference")
	for _, stocks := range sizes {
		if err := b.compareSize(ctx, j, engineScorer(model), peers, stocks); err != nil {
			return err
		}
	}
	if j.products == 0 {
		return b.compareOnThresholds(engineScorer(model))
	}
	return nil
}

func (b *bench) compareSize(ctx context.Context, j job, engine scorer, peers []peer, stocks int) error {
	rows, rounds := randomRows(stocks), b.rounds
	if stocks > marketSize {
		rounds = max(1, rounds/3)
	}
	scorers, tiles := []scorer{engine}, make([]int, len(peers))
	for i, p := range peers {
		var err error
		if tiles[i], err = p.bestTile(ctx, rows[:window.Len(min(stocks, marketSize))]); err != nil {
			return err
		}
		scorers = append(scorers, p.inTiles(tiles[i]))
	}
	ceilings, release, err := b.ceilings(j.products * float64(stocks))
	if err != nil {
		return err
	}
	defer release()
	timings, err := race(ctx, rounds, rows, append(scorers, ceilings...)...)
	if err != nil {
		return err
	}

	ours, theirs := timings[0], timings[1:len(scorers)]
	fmt.Printf("%7d %8.1f", stocks, ours.milliseconds)
	var problems error
	gap := 0.0
	for i, t := range theirs {
		each, err := checkAgreement(ours.scores, t.scores)
		gap, problems = math.Max(gap, each), errors.Join(problems, err)
		fmt.Printf(" %8.1f %-6s", t.milliseconds, fmt.Sprintf("(%d)", tiles[i]))
	}
	fmt.Printf(" %6.2f× %10.1e", theirs[fastest(theirs)].milliseconds/ours.milliseconds, gap)
	if products := timings[len(scorers):]; len(products) > 0 {
		ceiling := products[fastest(products)].milliseconds
		fmt.Printf("  %.0f%% of %.0f GFLOP/s", 100*ceiling/ours.milliseconds, 2*j.products*float64(stocks)/ceiling/1e6)
	}
	fmt.Println()
	return problems
}

func (p peer) bestTile(ctx context.Context, rows []float32) (int, error) {
	var scorers []scorer
	for _, tile := range p.tiles {
		scorers = append(scorers, p.inTiles(tile))
	}
	timings, err := race(ctx, 3, rows, scorers...)
	if err != nil {
		return 0, err
	}
	return p.tiles[fastest(timings)], nil
}
