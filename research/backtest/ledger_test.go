package backtest

import (
	"fmt"
	"slices"
	"testing"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/portfolio"
)

var (
	bank, star, chiNext = symbol("600000"), symbol("688001"), symbol("300001")
	st, doomed          = symbol("600001"), symbol("000001")
	halted, cheap       = symbol("000002"), symbol("000003")
)

func symbol(code string) market.Symbol { return must.Get(market.ParseSymbol(code)) }

type bar struct {
	symbol                                   market.Symbol
	preClose, low, vwap, high, close, volume float64
}

// flat is a busy day at one price.
func flat(s market.Symbol, preClose, price float64) bar {
	return bar{s, preClose, price, price, price, price, 1e6}
}

func sessionOf(date string, bars ...bar) session {
	p, table, day := panel.New(), dataset.NewTable(dataset.DailyBars), market.MustDate(date)
	for _, b := range bars {
		table.Append(day, b.symbol, b.close, b.high, b.low, b.close, b.preClose, b.volume, b.vwap*b.volume, nil, nil, b.symbol == st)
	}
	p.Apply(table)
	return newSession(p, day)
}

func target(s market.Symbol, held, shares int64, lastClose float64) portfolio.Target {
	return portfolio.Target{Symbol: s, Held: held, Shares: shares, Price: market.ToFen(lastClose)}
}

// Commission is 0.025% and at least 5 yuan, slippage
// 0.075%, and stamp duty on sales 0.1%, halved on 2023-08-28. An order takes at most 10% of the volume.
// A line is: symbol, kind, shares, value, commission, stamp duty, slippage, cash, and why it was blocked.
func TestALedgerWorkedOutLineByLineMatchesToTheFen(t *testing.T) {
	rules := config.DefaultPortfolio()
	rules.Capital, rules.Delisting = 100_000, config.Delisting{AfterDays: 3, Recovery: 0.5}
	l := newLedger(rules)
	expect := func(entries []Entry, cash, equity string, want ...string) {
		t.Helper()
		var got []string
		for _, e := range entries {
			got = append(got, fmt.Sprint(e.Symbol, " ", e.Kind, " ", e.Shares, " ", e.Value, " ", e.Fees.Commission, " ", e.Fees.StampDuty, " ", e.Fees.Slippage, " ", e.Cash, " ", e.Blocked))
		}
		if !slices.Equal(got, want) || l.Cash.String() != cash || l.Equity().String() != equity {
			t.Fatalf("got cash %s, equity %s and %q\nwant cash %s, equity %s and %q", l.Cash, l.Equity(), got, cash, equity, want)
		}
	}

	thursday := sessionOf("2023-08-24", bar{bank, 10, 10, 10.123, 10.3, 10.2, 1e6}, bar{star, 50, 49, 50, 51, 50, 2345},
		flat(chiNext, 10, 11), flat(st, 4.10, 4.31), flat(doomed, 5, 5))
	expect(l.advance(thursday, []portfolio.Target{
		target(bank, 0, 3000, 10), target(star, 0, 500, 50), target(chiNext, 0, 1000, 10),
		target(st, 0, 1000, 4.10), target(doomed, 0, 1000, 5), target(halted, 0, 1000, 20),
	}),
		"41864.85",  // 100,000 − 30,399.37 − 11,713.78 − 11,013.25 − 5,008.75
		"100164.85", // + 3,000 × 10.20 + 234 × 50 + 1,000 × 11 + 1,000 × 5
		// At the VWAP: 3,000 × 10.123. Commission 7.59225, slippage 22.77675.
		"600000.SH buy 3000 30369.00 7.59 0.00 22.78 -30399.37 ",
		// A tenth of 2,345, and STAR trades single shares above 200. Commission 2.925 rises to 5; slippage 8.775 rounds up.
		"688001.SH buy 234 11700.00 5.00 0.00 8.78 -11713.78 volume_cap",
		// +10% is no limit on ChiNext.
		"300001.SZ buy 1000 11000.00 5.00 0.00 8.25 -11013.25 ",
		// An ST stock's limit is 4.10 × 1.05 = 4.305, rounded up to 4.31.
		"600001.SH buy 0 0.00 0.00 0.00 0.00 0.00 limit_up",
		"000001.SZ buy 1000 5000.00 5.00 0.00 3.75 -5008.75 ",
		"000002.SZ buy 0 0.00 0.00 0.00 0.00 0.00 suspended")

	friday := sessionOf("2023-08-25", flat(bank, 7.70, 7.80), flat(star, 50, 49), flat(chiNext, 11, 8.80), flat(st, 4.31, 4.09))
	status := dataset.NewTable(dataset.DailyStatus)
	status.Append(friday.date, star, 50.0, false, false, 51.0, 49.0)
	friday.panel.Apply(status)
	expect(l.advance(friday, []portfolio.Target{
		target(st, 0, 1000, 4.31), target(bank, 3000, 2000, 10.20), target(chiNext, 1000, 0, 11), target(star, 234, 0, 50),
	}),
		"47884.23", // 41,864.85 + 0.20 + 10,117.25 − 4,098.07
		"98097.43", // + 2,674 × 7.80 + 234 × 49 + 1,000 × (8.80 + 4.09 + 5)
		// 3,000 × 10.20 = 30,600 = 3,974 × 7.70 + 0.20.
		"600000.SH corporate_action 974 0.00 0.00 0.00 0.00 0.20 ",
		// The order keeps its value: 1,000 × 10.20 / 7.70 = 1,324, or 13 lots. Duty 10.14, slippage 7.605.
		"600000.SH sell -1300 10140.00 5.00 10.14 7.61 10117.25 ",
		// 11 × 0.8 = 8.80.
		"300001.SZ sell 0 0.00 0.00 0.00 0.00 0.00 limit_down",
		// The rules' limit would be 40, but the data says 49.
		"688001.SH sell 0 0.00 0.00 0.00 0.00 0.00 limit_down",
		// Limit-down, 4.31 × 0.95 = 4.0945, stops only sellers. Slippage 3.0675.
		"600001.SH buy 1000 4090.00 5.00 0.00 3.07 -4098.07 ")

	monday := sessionOf("2023-08-28", bar{bank, 7.80, 7.9, 8, 8.1, 8, 20_900}, flat(star, 49, 58.80), flat(chiNext, 8.80, 9),
		flat(st, 4.09, 4.09), flat(halted, 20, 20), flat(cheap, 10, 10))
	expect(l.advance(monday, []portfolio.Target{
		target(halted, 0, 4000, 20), target(cheap, 0, 2000, 10), target(bank, 2674, 0, 7.80), target(star, 234, 0, 49), target(doomed, 1000, 0, 5),
	}),
		"108.49",    // 47,884.23 + 16,566.26 + 13,737 = 78,187.49, − 62,062 − 16,017
		"100998.49", // + 600 × 8 + 1,000 × (9 + 4.09 + 5) + 3,100 × 20 + 1,600 × 10
		// The cap of 2,090 takes 20 lots and the odd 74 shares whole. Duty is now 0.05%: 8.296. Slippage 12.444.
		"600000.SH sell -2074 16592.00 5.00 8.30 12.44 16566.26 volume_cap",
		// Limit-up, 49 × 1.2, stops only buyers. Duty 6.8796, slippage 10.3194.
		"688001.SH sell -234 13759.20 5.00 6.88 10.32 13737.00 ",
		"000001.SZ sell 0 0.00 0.00 0.00 0.00 0.00 suspended",
		// The two would cost 80,080 + 20,020, of which the cash pays 78.1%: 3,100 and 1,500 shares, leaving 1,109.24.
		// That is short of a lot of the first, 2,002, and enough for one of the second, 1,000.75.
		"000002.SZ buy 3100 62000.00 15.50 0.00 46.50 -62062.00 cash",
		"000003.SZ buy 1600 16000.00 5.00 0.00 12.00 -16017.00 cash")

	quiet := []bar{flat(bank, 8, 8), flat(chiNext, 9, 9), flat(st, 4.09, 4.09), flat(halted, 20, 20), flat(cheap, 10, 10)}
	expect(l.advance(sessionOf("2023-08-29", quiet...), nil),
		"2608.49", "98498.49",
		// Its third day without a bar: half of 1,000 × 5.
		"000001.SZ write_off -1000 5000.00 0.00 0.00 0.00 2500.00 ")

	wednesday, first := sessionOf("2023-08-30", quiet...), len(l.entries)
	l.trade(wednesday, []Entry{{Symbol: bank, Kind: Buy, Ordered: 100}})
	l.trade(wednesday, []Entry{{Symbol: bank, Kind: Sell, Ordered: 700}})
	l.mark(wednesday)
	expect(l.entries[first:],
		"6591.89",  // 2,608.49 − 805.60 + 4,789
		"98481.89", // 98,498.49 − 5.60 − 11
		"600000.SH buy 100 800.00 5.00 0.00 0.60 -805.60 ",
		// The day's own 100 shares must wait until tomorrow.
		"600000.SH sell -600 4800.00 5.00 2.40 3.60 4789.00 not_sellable")
}

func TestOnlyAVWAPAtTheLimitBarsAnOrder(t *testing.T) {
	for name, c := range map[string]struct {
		bar  bar
		want Reason
	}{
		"closed at the limit after trading below it": {bar{bank, 10, 10.2, 10.8, 11, 11, 1e6}, ""},
		"left the limit for a moment":                {bar{bank, 10, 10.9, 10.998, 11, 11, 1e6}, LimitUp},
		"had no limit, as on a resumption":           {bar{bank, 10, 12, 13, 14, 13, 1e6}, ""},
		"a block trade put the VWAP above the high":  {bar{bank, 10, 10, 11.5, 10.5, 10.5, 1e6}, ""},
	} {
		if got := sessionOf("2020-01-02", c.bar).barred(0, false); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
