// Command evaluate checks ICs, group returns and turnover against alphalens-reloaded, and times both.
// Run it from the repository's root: go run ./bench/evaluate
package main

import (
	"context"
	_ "embed"
	"flag"
	"fmt"
	"path/filepath"
	"strconv"

	"github.com/dailyalpha/dailyalpha/bench/internal/harness"
	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features/label"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/research/evaluate"
	"github.com/dailyalpha/dailyalpha/research/scores"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/store"
)

const groups = 10

//go:embed requirements.txt
var requirements []byte

type bench struct {
	data, scores, dir string
	workspace         *store.Workspace
}

// answer is what with_alphalens.py leaves. Only Measuring is alphalens's own work.
type answer struct {
	Reading, Labelling, Measuring harness.Cost
	Rows                          int
	Dates                         []market.Date
	Columns                       map[string][]*float64
}

func main() {
	var b bench
	flag.StringVar(&b.data, "data", "../shared/data", "the real market data; the simulator stands in if it is absent")
	flag.StringVar(&b.scores, "scores", "", "a file of scores from 2017 to 2020 (default: a formula's)")
	harness.Main(b.run)
}

func (b *bench) run(ctx context.Context, scratch string) error {
	python, err := harness.InstallPython(ctx, "evaluate", requirements)
	if err != nil {
		return err
	}
	b.dir = scratch
	if err := b.prepare(ctx); err != nil {
		return err
	}
	result, fromFiles, inMemory, err := b.evaluate(ctx)
	if err != nil {
		return err
	}
	var theirs answer
	if err := python.AskIn(ctx, b.dir, &theirs, "bench/evaluate/with_alphalens.py", strconv.Itoa(label.Return10.Horizon), strconv.Itoa(groups)); err != nil {
		return err
	}
	fmt.Printf("%d days, %d rows, %d groups; RankIC %.4f. The goal is 10×.\n", result.Days, result.Rows.Used, groups, result.RankIC)
	printRatio("labels and statistics, from bars and scores in memory", inMemory, theirs.Labelling.Plus(theirs.Measuring))
	printRatio("the same, with the peer's labels given for nothing", inMemory, theirs.Measuring)
	printRatio("from Parquet files to answers", fromFiles, theirs.Reading.Plus(theirs.Labelling).Plus(theirs.Measuring))
	return compare(result, theirs)
}

func printRatio(work string, ours, theirs harness.Cost) {
	fmt.Printf("%-54s %5.2f s against %5.2f s: %4.1f×; CPU %5.2f s against %5.2f s: %4.1f×\n",
		work, ours.Wall, theirs.Wall, theirs.Wall/ours.Wall, ours.CPU, theirs.CPU, theirs.CPU/ours.CPU)
}

// evaluate does what "dailyalpha evaluate --scores FILE --brief" does, and then again with everything read beforehand.
func (b *bench) evaluate(ctx context.Context) (result *evaluate.Result, fromFiles, inMemory harness.Cost, err error) {
	options := evaluate.Options{Universe: config.Default().Universe, Groups: groups, Brief: true}
	var set *scores.Set
	var history *service.History
	fromFiles, err = harness.Measure(func() (err error) {
		if set, err = (scores.Loader{Settings: config.Default()}).Load(ctx, scores.Source{File: filepath.Join(b.dir, "scores.parquet")}); err != nil {
			return err
		}
		if history, err = service.LoadHistory(b.workspace); err != nil {
			return err
		}
		result, err = evaluate.Run(ctx, history, set, options)
		return err
	})
	if err != nil {
		return
	}
	if err = history.Cover(from, to, service.Reach{Back: 1}); err != nil {
		return
	}
	inMemory, err = harness.Measure(func() error {
		_, err := evaluate.Run(ctx, history, set, options)
		return err
	})
	return
}
