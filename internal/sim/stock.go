package sim

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// Chances for one stock on one day.
const (
	suspensionChance = 0.004
	dividendChance   = 0.004
	splitChance      = 0.0007
	stChance         = 0.0005
	// reversal is the share of a stock's recent gain that it gives back each day: the planted effect.
	reversal = 0.02
)

type stock struct {
	random           *rand.Rand // its own, so that a longer or wider market starts the same
	symbol           market.Symbol
	industry         int
	listed, delisted market.Date
	price, shares    float64
	volatility       float64
	recentGain       float64
	suspendedFor     int
	st               bool
}

func (m *Market) newStock(i int) *stock {
	random := rand.New(rand.NewPCG(m.seed, uint64(i)+1))
	s := &stock{
		random: random, symbol: symbolOf(i), industry: random.IntN(industries),
		listed: m.Days[0] - market.Date(100+random.IntN(5000)), delisted: market.MaxDate,
		price: toTick(12 * math.Exp(0.6*random.NormFloat64())), shares: math.Round(6e8 * math.Exp(random.NormFloat64())),
		volatility: 0.012 + 0.016*random.Float64(), st: random.Float64() < 0.02,
	}
	switch event, day := random.Float64(), m.Days[0]+market.Date(random.IntN(365)); {
	case event < 0.08:
		s.listed = day
	case event < 0.10:
		s.delisted = day
	}
	m.tables[dataset.Securities].Append(s.symbol, s.listed)
	m.tables[dataset.Industries].Append(s.listed, s.symbol, industryName(s.industry))
	s.announceName(m, s.listed)
	return s
}

// symbolOf spreads stocks over Shanghai, Shenzhen and ChiNext, and puts any beyond those boards' codes in Shanghai.
func symbolOf(i int) market.Symbol {
	const perBoard = 9000
	switch n := i / 3; {
	case n >= perBoard:
		return market.NewSymbol(600_000+i-2*perBoard, market.SH)
	case i%3 == 0:
		return market.NewSymbol(600_000+n, market.SH)
	case i%3 == 1:
		return market.NewSymbol(1+n, market.SZ)
	default:
		return market.NewSymbol(300_001+n, market.SZ)
	}
}

func (s *stock) announceName(m *Market, day market.Date) {
	name := fmt.Sprintf("模拟%06d", s.symbol.Code())
	if s.st {
		name = "ST" + name
	}
	m.tables[dataset.Names].Append(day, s.symbol, name)
}

func (s *stock) limit() float64 {
	switch code := s.symbol.Code(); {
	case code >= 300_000 && code < 400_000:
		return 0.2
	case s.st:
		return 0.05
	}
	return 0.1
}

// trade simulates one day, given its industry's move.
func (s *stock) trade(m *Market, day market.Date, move float64) {
	if day < s.listed || day >= s.delisted {
		return
	}
	if s.random.Float64() < stChance {
		s.st = !s.st
		s.announceName(m, day)
	}
	if s.suspendedFor == 0 && s.random.Float64() < suspensionChance {
		s.suspendedFor = 1 + s.random.IntN(8)
	}
	if s.suspendedFor > 0 {
		s.suspendedFor--
		m.tables[dataset.DailyStatus].Append(day, s.symbol, s.price, s.st, true)
		return
	}
	preClose := s.price
	switch event := s.random.Float64(); {
	case event < splitChance && preClose > 8:
		preClose, s.shares = toTick(preClose/2), 2*s.shares
	case event < splitChance+dividendChance:
		preClose = toTick(preClose * (0.96 + 0.035*s.random.Float64()))
	}
	up, down := toTick(preClose*(1+s.limit())), toTick(preClose*(1-s.limit()))
	allowed := func(price float64) float64 { return min(max(toTick(price), down), up) }

	own := s.volatility*s.random.NormFloat64() - m.effect*reversal*s.recentGain
	open := allowed(preClose * (1 + 0.3*(move+own) + 0.2*s.volatility*s.random.NormFloat64()))
	last := allowed(preClose * (1 + move + own))
	if s.random.Float64() < 0.002 { // news: sealed at the limit all day
		open, last = up, up
	}
	high, low := max(open, last), min(open, last)
	if low != up {
		high = allowed(high * (1 + 0.4*s.volatility*math.Abs(s.random.NormFloat64())))
		low = allowed(low * (1 - 0.4*s.volatility*math.Abs(s.random.NormFloat64())))
	}
	turnover := 0.012 * math.Exp(0.4*s.random.NormFloat64()+12*math.Abs(own))
	volume := 100 * math.Max(250, math.Round(s.shares*turnover/100))
	amount := math.Round(volume * (open + high + low + last) / 4)
	m.tables[dataset.DailyStatus].Append(day, s.symbol, preClose, s.st, false, up, down)
	m.tables[dataset.DailyBars].Append(day, s.symbol, open, high, low, last, preClose, volume, amount, math.Round(0.8*s.shares), s.shares, s.st)
	s.price, s.recentGain = last, 0.9*s.recentGain+last/preClose-1-move
}

func toTick(price float64) float64 { return math.Max(0.01, math.Floor(price*100+0.5+1e-9)/100) }
