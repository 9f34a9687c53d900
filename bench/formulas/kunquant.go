package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/dailyalpha/dailyalpha/bench/internal/harness"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
)

const (
	rounds       = 3    // of each timing, of which the quickest counts
	barsInARound = 20   // the rounds take the last days in turn
	checkedEvery = 50   // days, counted back from the last
	leastShare   = 0.99 // of the values in float32, that must agree
)

type kunQuantResult struct {
	Batch, Window, Stream        harness.Cost
	InBatch, InStream, InFloat64 closeness
}

// closeness is the share of values that agree, of all features and of the worst.
type closeness struct {
	Values                       int
	Tolerance, Share, WorstShare float64
	Worst                        string
}

func (b *bench) compareWithKunQuant(ctx context.Context) error {
	days, p := b.history.days, panelOf(b.history.securities, b.history.bars)
	batch, batchErr := quickest(func(int) (harness.Cost, error) { return b.history.timeBatch(p) })
	bar, barErr := quickest(func(round int) (harness.Cost, error) {
		return timeBar(p, days[len(days)-(rounds-round)*barsInARound:][:barsInARound])
	})
	if err := errors.Join(batchErr, barErr, b.writePlan(p)); err != nil {
		return err
	}
	var peer kunQuantResult
	if err := b.peer.Script(ctx, "bench/formulas/time_kunquant.py", days, &peer, filepath.Join(b.peer.Environment, "compiled")); err != nil {
		return err
	}
	fmt.Printf("Alpha158 from memory beside KunQuant, which is compiled and in float32; %d stocks on the last day; threads: %d\n",
		len(p.Bars(days[len(days)-1]).Symbols), b.threads)
	fmt.Printf("  %-50s %9s %9s %14s\n", "", "wall ms", "CPU ms", "× engine wall")
	for _, row := range []struct {
		name         string
		cost, engine harness.Cost
	}{
		{fmt.Sprintf("%d days: engine", len(days)), batch, batch}, {fmt.Sprintf("%d days: KunQuant", len(days)), peer.Batch, batch},
		{"one new bar: engine", bar, bar}, {"one new bar: KunQuant's stream, with warm state", peer.Stream, bar},
		{"one new bar: KunQuant's batch, on the window", peer.Window, bar},
	} {
		fmt.Printf("  %-50s %9.1f %9.1f %14.2f\n", row.name, 1000*row.cost.Wall, 1000*row.cost.CPU, row.cost.Wall/row.engine.Wall)
		if row.cost.Wall < row.engine.Wall {
			fmt.Fprintf(os.Stderr, "the engine missed its target of being level with %s\n", row.name)
		}
	}
	return peer.checkAgreement()
}

// checkAgreement holds the timed runs to the share as a whole, since KunQuant's float32 sums lose most digits of a
// short line's R². An untimed run in float64 must agree throughout.
func (r kunQuantResult) checkAgreement() error {
	for i, c := range []closeness{r.InBatch, r.InStream, r.InFloat64} {
		fmt.Printf("  KunQuant's %s: %.3f%% of %d values are within %g of the engine's; fewest in %s, %.2f%%\n",
			[]string{"batch", "stream", "last day in float64"}[i], 100*c.Share, c.Values, c.Tolerance, c.Worst, 100*c.WorstShare)
	}
	if !(min(r.InBatch.Share, r.InStream.Share) >= leastShare && r.InFloat64.Share == 1) {
		return errors.New("the engine disagrees with KunQuant")
	}
	return nil
}

func quickest(measure func(round int) (harness.Cost, error)) (best harness.Cost, err error) {
	for round := range rounds {
		cost, err := measure(round)
		if err != nil {
			return best, err
		}
		if round == 0 || cost.Wall < best.Wall {
			best = cost
		}
	}
	return best, nil
}

// writePlan tells the script what to time, and saves the engine's values on the days to check, the last day first.
func (b *bench) writePlan(p *panel.Panel) error {
	var days market.Calendar
	for d := len(b.history.days) - 1; d >= 0; d -= checkedEvery {
		days = append(days, b.history.days[d])
	}
	universes, values, err := compute(p, days)
	if err != nil {
		return err
	}
	var checked []map[string]any
	for i, u := range universes {
		checked = append(checked, map[string]any{"Date": u.Date.String(), "Symbols": u.Symbols})
		if err := os.WriteFile(filepath.Join(b.peer.Dir, u.Date.String()+".f32"), arrow.Float32Traits.CastToBytes(values[i].Data), 0o644); err != nil {
			return err
		}
	}
	text, err := json.Marshal(map[string]any{"Rounds": rounds, "Bars": barsInARound, "Names": alpha158.Describe().Columns, "Checked": checked})
	return errors.Join(err, os.WriteFile(filepath.Join(b.peer.Dir, "plan.json"), text, 0o644))
}
