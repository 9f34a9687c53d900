package dataset

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/dailyalpha/dailyalpha/market"
)

func TestBarsSortStablyByTimeAndSymbolHoweverManyRunsTheyComeIn(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		bars, symbol, breaks := NewTable(MinuteBars), 0, 1+random.IntN(50)
		for range 1 + random.IntN(300) {
			if symbol += random.IntN(3); random.IntN(breaks) == 0 {
				symbol = random.IntN(20)
			}
			bars.Append(1_700_000_000+3600*random.IntN(3), market.NewSymbol(600_000+symbol, market.SH))
		}
		got := bars.sortedRows()
		want := slices.Sorted(slices.Values(got))
		slices.SortFunc(want, func(i, j int32) int { return cmp.Or(bars.compareKeys(int(i), int(j)), int(i-j)) })
		if !slices.Equal(got, want) || len(slices.Compact(want)) != bars.Len() {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}
