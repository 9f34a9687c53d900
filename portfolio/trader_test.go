package portfolio

import (
	"maps"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// Stocks 1 to 10 are ranked in that order and close at 10 yuan. Stock 11 trades without a score, and 12 is suspended.
const unscored, suspended = 11, 12

func stock(n int) market.Symbol { return market.NewSymbol(n, market.SZ) }

type shares map[int]int64

func dayWith(date string, cash float64, held shares) Day {
	d, bars := Day{Panel: panel.New(), Date: market.MustDate(date), Account: Account{Cash: market.ToFen(cash)}}, dataset.NewTable(dataset.DailyBars)
	for n := 1; n <= suspended; n++ {
		if n < suspended {
			bars.Append(d.Date, stock(n), 10.0, 10.0, 10.0, 10.0, 10.0, 1e6)
		}
		if n < unscored {
			d.Symbols, d.Scores = append(d.Symbols, stock(n)), append(d.Scores, float64(-n))
		}
		if held[n] > 0 {
			d.Account.Holdings = append(d.Account.Holdings, Holding{Symbol: stock(n), Shares: held[n], Sellable: held[n], Price: 1000})
		}
	}
	d.Panel.Apply(bars)
	return d
}

func holding(cash float64, held shares) Day { return dayWith("2024-01-05", cash, held) }

func expect(t *testing.T, strategy Strategy, d Day, want shares) map[int]Flag {
	t.Helper()
	got, flags := shares{}, map[int]Flag{}
	for _, target := range must.Get(Trader{Strategy: strategy}.Decide(d)).Targets {
		if flags[target.Symbol.Code()] = target.Flag; target.Shares > 0 {
			got[target.Symbol.Code()] = target.Shares
		}
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	return flags
}

func TestTopSwapsTheWorstForTheBestWithinItsTurnover(t *testing.T) {
	oneSwap, anySwaps := Top{Stocks: 4, Turnover: 0.5}, Top{Stocks: 4, Turnover: 2}
	expect(t, oneSwap, holding(40_000, nil), shares{1: 1000, 2: 1000, 3: 1000, 4: 1000})
	expect(t, oneSwap, holding(0, shares{2: 1000, 7: 1000, 8: 1000, 9: 1000}), shares{1: 1000, 2: 1000, 7: 1000, 8: 1000})
	// Stock 4 stays, as the next newcomer would be 5.
	expect(t, anySwaps, holding(0, shares{2: 1000, 4: 1000, 8: 1000, 9: 1000}), shares{1: 1000, 2: 1000, 3: 1000, 4: 1000})
	// With one too many, the sale buys no newcomer, and tops up the rest.
	expect(t, oneSwap, holding(0, shares{5: 800, 6: 800, 7: 800, 8: 800, 9: 800}), shares{5: 1000, 6: 1000, 7: 1000, 8: 1000})
	// A remnant uses no swap.
	expect(t, oneSwap, holding(9500, shares{5: 1000, 6: 50, 7: 1000, 8: 1000}), shares{1: 1000, 2: 1000, 5: 1000, 7: 1000})
}

func TestHoldingsThatMayNotBeTradedStayFlagged(t *testing.T) {
	top, d := Top{Stocks: 4, Turnover: 0.5}, holding(0, shares{8: 1000, 9: 1000, unscored: 1000, suspended: 1000})
	if flags := expect(t, top, d, shares{1: 1000, 8: 1000, 9: 1000, suspended: 1000}); flags[suspended] != Suspended {
		t.Errorf("got %v", flags)
	}
	d.KeepUnscored = true
	if flags := expect(t, top, d, shares{1: 1000, 8: 1000, unscored: 1000, suspended: 1000}); flags[unscored] != Unscored {
		t.Errorf("got %v", flags)
	}
	d.Account.Holdings[0].Sellable = 300
	sellAll := fixedPlan{stock(8): 0, stock(9): 0, stock(unscored): 0, stock(suspended): 0}
	if flags := expect(t, sellAll, d, shares{8: 700, unscored: 1000, suspended: 1000}); flags[8] != NotSellable {
		t.Errorf("got %v", flags)
	}
}

func TestRankedSpendsAFifthByRankAndCatchesUpLater(t *testing.T) {
	// 1/ln 2 … 1/ln 6 are 33.9%, 21.4%, 17.0%, 14.6% and 13.1% of their sum.
	top5 := Ranked(config.DefaultPortfolio().Strategies["top5"])
	expect(t, top5, holding(1e6, nil), shares{1: 6700, 2: 4200, 3: 3300, 4: 2900, 5: 2600})

	// Stock 10 is the worst but too new, 9 raises enough, 30% is spent and no more, and stock 1 stops at 20%.
	d := holding(0, shares{1: 15_000, 8: 20_000, 9: 35_000, 10: 30_000})
	d.Account.Days = 5
	for i, days := range []int{9, 9, 4, 3} {
		d.Account.Holdings[i].Days = days
	}
	expect(t, top5, d, shares{1: 20_000, 2: 6400, 3: 5000, 4: 4300, 5: 3900, 8: 20_000, 10: 30_000})
}

type fixedPlan map[market.Symbol]float64

func (fixedPlan) Needs() Needs             { return Needs{} }
func (f fixedPlan) Plan(Day) (Plan, error) { return Plan{Weights: f}, nil }

func TestAWeightThatIsNoNumberIsRefused(t *testing.T) {
	_, err := Trader{Strategy: fixedPlan{stock(1): math.NaN()}}.Decide(holding(1e4, nil))
	must.Fail(t, err, "000001.SZ", "NaN")
}

func TestRebalancesFallBeforeANewWeekOrMonth(t *testing.T) {
	for date, want := range map[string][2]bool{
		"2024-01-25": {false, false}, "2024-01-26": {true, false}, "2024-01-31": {false, true}, "2024-05-31": {true, true},
	} {
		d := dayWith(date, 0, shares{1: 100})
		if got := [2]bool{Trader{Rebalance: config.Weekly}.Due(d), Trader{Rebalance: config.Monthly}.Due(d)}; got != want {
			t.Errorf("%s: weekly and monthly are %v", date, got)
		}
	}
}

func TestPurchasesNeverCostMoreThanTheCash(t *testing.T) {
	random, tariff := rand.New(rand.NewPCG(1, 2)), Tariff{config.DefaultPortfolio().Costs, market.MustDate("2007-06-01")}
	for range 2000 {
		purchases := make([]Purchase, 1+random.IntN(8))
		for i := range purchases {
			symbol := market.NewSymbol(600_000+88_000*random.IntN(2), market.SH)
			purchases[i] = Purchase{symbol, symbol.Lot().Buy(random.Int64N(900)), Price{market.Fen(100 + random.IntN(9000)), 7}}
		}
		cash := market.Fen(random.IntN(1_000_000))
		tariff.Afford(purchases, cash)
		for _, p := range purchases {
			value := p.Price.Of(p.Shares)
			if cash -= value + tariff.Fees(value, false).Total(); cash < 0 || p.Symbol.Lot().Buy(p.Shares) != p.Shares {
				t.Fatalf("%+v leaves %s", purchases, cash)
			}
		}
	}
}
