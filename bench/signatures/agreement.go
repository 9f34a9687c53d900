package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/signature"
	"github.com/dailyalpha/dailyalpha/features/signature/algebra"
	"github.com/dailyalpha/dailyalpha/features/signature/signaturetest"
)

const (
	checkedStocks = 100
	// agreement limits the gap over the larger of 1 and the value. The engine's results are float32.
	agreement = 1e-6
)

// checkAgreement compares the streamed result with the engine's batch, and both branches with the libraries,
// which get each window in one piece.
func (b *bench) checkAgreement(ctx context.Context, m *simulated, minutePaths [][]signaturetest.Point, streamed []float32) error {
	var rows []int
	exDividend := 0
	for row, symbol := range m.universe.Symbols {
		if signaturetest.GoesExDividend(m.panel, m.universe.Date, symbol) {
			rows, exDividend = append(rows, row), exDividend+1
		} else if row < checkedStocks {
			rows = append(rows, row)
		}
	}
	if exDividend == 0 {
		return errors.New("no simulated stock goes ex-dividend on the scored day; ask for more stocks")
	}
	daily, minute, _ := signature.New(settings)
	twice := []features.Universe{m.universe, m.universe} // more than one date is batch
	batch, err := minute.LogSignatures(m.panel, twice)
	if err != nil {
		return err
	}
	if !slices.Equal(batch[0].Data, streamed) {
		return errors.New("the streamed log-signatures are not those of batch")
	}
	fmt.Printf("streamed and batch log-signatures of %d stocks are equal\n", len(m.universe.Symbols))
	fmt.Printf("largest gap to the libraries on %d stocks, %d of them ex-dividend that day (limit %g):\n", len(rows), exDividend, agreement)
	if err := b.checkBranch(ctx, "minute", minutePaths, streamed, rows); err != nil {
		return err
	}
	values, err := daily.LogSignatures(m.panel, twice[:1])
	if err != nil {
		return err
	}
	dailyPaths, err := signaturetest.Paths(m.panel, m.universe, settings.DailyDays, signaturetest.Minutes{})
	if err != nil {
		return err
	}
	return b.checkBranch(ctx, "daily", dailyPaths, values[0].Data, rows)
}

func (b *bench) checkBranch(ctx context.Context, name string, paths [][]signaturetest.Point, data []float32, rows []int) error {
	var chosen [][]signaturetest.Point
	var ours []float32
	for _, row := range rows {
		chosen, ours = append(chosen, paths[row]), append(ours, data[row*algebra.Size:][:algebra.Size]...)
	}
	file, _, err := b.askPeers(ctx, "check", chosen)
	if err != nil {
		return err
	}
	for _, library := range []string{"iisignature", "pysiglib"} {
		raw, err := os.ReadFile(file + "." + library)
		if err != nil {
			return err
		}
		theirs, gap := arrow.Float64Traits.CastFromBytes(raw), 0.0
		if len(theirs) != len(ours) {
			return fmt.Errorf("%s gave %d values and the engine %d", library, len(theirs), len(ours))
		}
		for i, value := range theirs {
			gap = max(gap, math.Abs(float64(ours[i])-value)/max(1, math.Abs(value)))
		}
		fmt.Printf("  %-7s %-12s %.2g\n", name, library, gap)
		if math.IsNaN(gap) || gap > agreement {
			return fmt.Errorf("the %s log-signatures differ from %s's by %.2g (limit %g)", name, library, gap, agreement)
		}
	}
	return nil
}
