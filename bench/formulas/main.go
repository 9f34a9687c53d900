// Command formulas checks the formula engine against Qlib, and times Alpha158 beside Qlib and KunQuant.
// Run it from the repository's root: go run ./bench/formulas
package main

import (
	"context"
	"errors"
	"flag"
	"runtime"

	"github.com/dailyalpha/dailyalpha/bench/internal/harness"
	"github.com/dailyalpha/dailyalpha/bench/qlibpeer"
)

type bench struct {
	data            string
	threads, sample int
	only            string

	peer    qlibpeer.Peer
	history *history
}

func main() {
	var b bench
	flag.StringVar(&b.data, "data", "../shared/data", "the real market data; the simulator stands in if it is absent")
	flag.IntVar(&b.threads, "threads", runtime.GOMAXPROCS(0), "threads for the engine and KunQuant, and processes for Qlib")
	flag.IntVar(&b.sample, "qlib-every", 16, "time Qlib, which works stock by stock, on every n-th stock and scale up; 1 times it on all")
	flag.StringVar(&b.only, "only", "", "agreement (with Qlib), qlib or kunquant (their timings); all by default")
	harness.Main(b.run)
}

func (b *bench) run(ctx context.Context, scratch string) (err error) {
	parts := map[string]func(context.Context) error{"agreement": b.checkAgreement, "qlib": b.compareWithQlib, "kunquant": b.compareWithKunQuant}
	if b.threads < 1 || b.sample < 1 || b.only != "" && parts[b.only] == nil {
		return errors.New("-threads and -qlib-every must be at least 1, and -only must be agreement, qlib or kunquant")
	}
	runtime.GOMAXPROCS(b.threads)
	if b.peer, err = qlibpeer.Start(ctx, scratch, b.threads); err != nil {
		return err
	}
	if b.history, err = loadHistory(b.data); err != nil {
		return err
	}
	if err := b.peer.Export(b.history.bars, b.history.securities); err != nil {
		return err
	}
	if b.only != "" {
		return parts[b.only](ctx)
	}
	return errors.Join(b.checkAgreement(ctx), b.compareWithQlib(ctx), b.compareWithKunQuant(ctx))
}
