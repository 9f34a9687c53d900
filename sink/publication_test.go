package sink

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
)

const (
	wholeMarket = 5400
	retention   = 24 * time.Hour
)

var (
	day   = market.MustDate("2024-01-31")
	epoch = time.Now().Truncate(time.Microsecond)
	// awkward are the numbers that text and databases most easily change.
	awkward = []float64{math.Copysign(0, -1), 0, 1, 1e21, 1 << 53, 0.1 + 0.2, math.SmallestNonzeroFloat64, -math.MaxFloat64}
)

// sample returns a run with every published field set. Different seeds give different runs.
func sample(signal string, date market.Date, kind run.Kind, stocks int, seed uint64) *run.Run {
	random := rand.New(rand.NewPCG(seed, 1))
	column := func() []float64 {
		values := make([]float64, stocks)
		for i := range values {
			values[i] = random.NormFloat64()
		}
		copy(values[stocks/2:], awkward)
		return values
	}
	r := &run.Run{
		Signal: signal, Definition: "5eed", Date: date, Kind: kind, AsOf: date.Close(), Provider: "cpu",
		Coverage: random.Float64(), Missing: []market.Symbol{market.NewSymbol(1, market.SZ)},
		Degraded: []run.Degradation{{Reason: run.MissingBars, Detail: `平安银行 has no bar; it's "halted" \ ?`}},
		Symbols:  make([]market.Symbol, stocks), Ranks: make([]int32, stocks),
		Scores: column(), Spread: column(), Deviation: column(), ModelScores: map[string][]float64{},
	}
	for i, place := range random.Perm(stocks) {
		r.Symbols[i], r.Ranks[i] = market.NewSymbol(600000+i, market.SH), int32(place+1)
	}
	for i, name := range []string{"mlp", "gbdt", "gru", "agru"} {
		r.ModelScores[name] = column()
		r.Models = append(r.Models, run.Model{
			Name: name, Version: market.MustDate("2021-01-04"), Bundle: name + "-hash",
			Starter: i == 0, Shadow: i == 1, Weight: random.Float64(), ICIR: random.NormFloat64(), ICs: 60 + i,
		})
	}
	r.Seal()
	return r
}

// publish puts publications a microsecond apart, in a zone that is not Shanghai's.
func publish(r *run.Run, order int) run.Publication {
	at := epoch.Add(time.Duration(order) * time.Microsecond).In(time.FixedZone("far west", -11*3600))
	return run.Publication{PublishedAt: at, Run: r}
}

// spell is equal for two publications only if their numbers have the same bits.
func spell(t testing.TB, p run.Publication) string {
	t.Helper()
	p.PublishedAt = p.PublishedAt.UTC()
	text, err := json.Marshal(p)
	must.Do(err)
	return string(text)
}
