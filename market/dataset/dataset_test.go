package dataset

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/dailyalpha/dailyalpha/market"
)

var (
	friday = market.MustDate("2024-03-15")
	bank   = market.NewSymbol(600000, market.SH)
)

func TestMergeKeepsTheHigherRevisionElseTheLaterRecord(t *testing.T) {
	type key struct {
		day    market.Date
		index  string
		symbol market.Symbol
	}
	type record struct {
		weight   float64
		revision int64
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 100 {
		want := map[key]record{}
		tables := make([]*Table, 1+random.IntN(3))
		for i := range tables {
			tables[i] = NewTable(IndexWeights)
			for range random.IntN(60) {
				k := key{friday + market.Date(random.IntN(2)*3000), []string{"a", "b"}[random.IntN(2)], bank - market.Symbol(random.IntN(4)*500_000)}
				r, revision := record{random.Float64(), int64(random.IntN(4) - 1)}, any(nil)
				if r.revision != 0 || random.IntN(2) == 0 {
					revision = r.revision
				}
				tables[i].Append(k.day, k.index, k.symbol, r.weight, revision)
				if old, seen := want[k]; !seen || r.revision >= old.revision {
					want[k] = r
				}
			}
		}
		got := Merge(IndexWeights, tables...)
		if got.Len() != len(want) || !got.isStrictlySorted() {
			t.Fatalf("got %d records, want %d in order", got.Len(), len(want))
		}
		for row, weight := range got.Numbers("weight") {
			if k := (key{got.Date(row), got.Texts("index")[row], market.Symbol(got.Ints("symbol")[row])}); want[k].weight != weight {
				t.Fatalf("the wrong record won for %v", k)
			}
		}
	}
}

func TestConcatMatchesFurtherColumnsByName(t *testing.T) {
	a, b := NewTable(Fundamentals), NewTable(Fundamentals)
	a.Extend("sales")
	b.Extend("sales")
	b.Extend("book")
	a.Append(friday, bank, nil, 1.0)
	b.Append(friday+1, bank, nil, 2.0, 3.0)
	joined := Concat(Fundamentals, a, b)
	if book := joined.Numbers("book"); !slices.Equal(joined.Numbers("sales"), []float64{1, 2}) || !math.IsNaN(book[0]) || book[1] != 3 {
		t.Errorf("sales %v, book %v", joined.Numbers("sales"), book)
	}
}

func TestEachBadBarHasItsReason(t *testing.T) {
	for name, c := range map[string]struct {
		column int
		value  any
		want   Reason
	}{
		"sound":             {0, friday, ""},
		"suspended":         {7, 0.0, ""},
		"no amount":         {8, nil, ""},
		"Saturday":          {0, friday - 6, MarketClosed},
		"next week":         {0, friday + 3, FutureDate},
		"1970":              {0, market.Date(1), BadDate},
		"an index":          {1, market.NewSymbol(1, market.SH), NotAShare},
		"open above high":   {2, 11.0, ImpossiblePrice},
		"low above high":    {4, 10.6, ImpossiblePrice},
		"close below low":   {5, 9.0, ImpossiblePrice},
		"no pre_close":      {6, nil, MissingValue},
		"zero pre_close":    {6, 0.0, ImpossiblePrice},
		"volume in lots":    {7, 10.0, WrongUnits},
		"negative volume":   {7, -1.0, BadValue},
		"infinite volume":   {7, math.Inf(1), BadValue},
		"amount in 1,000s":  {8, 10.2, WrongUnits},
		"negative revision": {12, -2, BadValue},
	} {
		values := []any{friday, bank, 10.0, 10.5, 9.9, 10.2, 10.1, 1000.0, 10200.0, nil, nil, nil, nil}
		values[c.column] = c.value
		bars := NewTable(DailyBars)
		bars.Append(values...)
		sound, refusals := bars.Check(nil, friday)
		var got Reason
		if len(refusals) > 0 {
			got = refusals[0].Reason
		}
		if got != c.want || sound.Len()+len(refusals) != 1 {
			t.Errorf("%s: got %v, want %q", name, refusals, c.want)
		}
	}
}

func TestMinuteBarsOutsideTheSessionsAreRefused(t *testing.T) {
	bars := NewTable(MinuteBars)
	for _, end := range []int64{friday.At(9, 30).Unix(), friday.At(12, 0).Unix(), friday.At(15, 0).Unix(), friday.At(10, 0).Unix() + 30} {
		bars.Append(end, bank, 10.0, 10.0, 10.0, 10.0, 100.0)
	}
	sound, refusals := bars.Check(nil, friday)
	if sound.Len() != 2 || len(refusals) != 2 || refusals[0].Reason != MarketClosed || refusals[1].Row != 3 {
		t.Errorf("kept %d, refused %v", sound.Len(), refusals)
	}
}
