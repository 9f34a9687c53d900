package benchmark

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

var friday, monday, tuesday = market.MustDate("2024-05-31"), market.MustDate("2024-06-03"), market.MustDate("2024-06-04")

func stock(i int) market.Symbol { return market.NewSymbol(600000+i, market.SH) }

func addBar(t *dataset.Table, day market.Date, i int, preClose, last, float, total float64) {
	t.Append(day, stock(i), last, last, last, last, preClose, 100.0, 100*last, float, total)
}

// smallMarket has stock 0 double on Monday, stock 1 split in two, and stock 2 suspended.
func smallMarket() *panel.Panel {
	p, bars, weights := panel.New(), dataset.NewTable(dataset.DailyBars), dataset.NewTable(dataset.IndexWeights)
	for i := range 6 {
		addBar(bars, friday, i, 10, 10, 1, 1)
		if i > 2 {
			addBar(bars, monday, i, 10, 10, 1, 1)
			addBar(bars, tuesday, i, 10, 10, 1, 1)
		}
	}
	addBar(bars, monday, 0, 10, 20, 1, 1)
	addBar(bars, monday, 1, 5, 5, 2, 2)
	for i, weight := range []float64{0.25, 0.5, 0.25} {
		weights.Append(friday, CSI300.Code, stock(i), weight)
	}
	weights.Append(monday, CSI500.Code, stock(3), 0.6)
	weights.Append(tuesday, CSI300.Code, stock(4), 1.0)
	p.Apply(bars)
	p.Apply(weights)
	return p
}

func TestWeightsDriftWithReturnsAndIgnoreLaterSnapshots(t *testing.T) {
	p := smallMarket()
	if got := must.Get(Named("CSI300").On(p, monday)); got.Snapshot != friday || !slices.Equal(got.Weights, []float64{0.4, 0.4, 0.2}) {
		t.Errorf("Monday's basket is %+v", got)
	}
	if got := must.Get(CSI300.On(p, friday)).Return(p.Bars(monday)); got != 0.25 {
		t.Errorf("Monday's return is %v", got)
	}
	if got := must.Get(CSI300.On(p, tuesday)); got.Has(stock(0)) || got.Weight(stock(4)) != 1 {
		t.Errorf("Tuesday's basket is %+v", got)
	}
}

func TestAbsentPartialAndOldSnapshotsAreRefused(t *testing.T) {
	p, calendar := smallMarket(), dataset.NewTable(dataset.Calendar)
	for day := range market.Date(Lookback + 5) {
		calendar.Append(tuesday + day)
	}
	p.Apply(calendar)
	for want, c := range map[string]struct {
		index Index
		day   market.Date
	}{
		"no members":            {CSI500, friday},
		"sum to 0.6":            {CSI500, monday},
		"trading days old":      {CSI300, tuesday + Lookback},
		"need the daily bars":   {CSI300, tuesday + 1},
		"too few to stand in":   {CNI2000, monday},
		`no members of "own50"`: {Named("own50"), monday},
	} {
		if _, err := c.index.On(p, c.day); !errors.Is(err, panel.ErrHistory) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTheStocksAfterTheLargestThousandStandInForCNI2000(t *testing.T) {
	p, bars := panel.New(), dataset.NewTable(dataset.DailyBars)
	for i := range 3100 {
		addBar(bars, friday, i, 10, 10, 7, float64(5000-i))
		addBar(bars, monday, i, 10, 10, 7, float64(1000+i))
	}
	p.Apply(bars)
	b := must.Get(CNI2000.On(p, monday))
	if !b.StandIn || len(b.Symbols) != 2000 || b.Symbols[0] != stock(1000) || math.Abs(b.Weights[5]-0.0005) > 1e-15 {
		t.Errorf("%d stocks from %s, stand-in %v", len(b.Symbols), b.Symbols[0], b.StandIn)
	}
	// In July the ranks are June's, and real members take over as soon as there are any.
	july, weights := market.MustDate("2024-07-01"), dataset.NewTable(dataset.IndexWeights)
	weights.Append(july+1, CNI2000.Code, stock(7), 1.0)
	p.Apply(weights)
	follower := Follower{Index: CNI2000}
	for day, first := range []int{1000, 1000, 100, 7} {
		if got := must.Get(follower.Members(p, []market.Date{monday, tuesday, july, july + 1}[day])); got.Symbols[0] != stock(first) {
			t.Errorf("on day %d the members start at %s", day, got.Symbols[0])
		}
	}
}
