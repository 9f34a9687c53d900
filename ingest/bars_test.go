package ingest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/text/encoding/simplifiedchinese"

	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// withAid writes simulated bars in a random order, with another column in the place of pre_close.
func withAid(bars *dataset.Table, name string, aid func(last, preClose, factor float64) string) string {
	var lines []string
	factors, closes := map[int64]float64{}, map[int64]float64{}
	for row, symbol := range bars.Ints("symbol") {
		last, preClose := bars.Numbers("close")[row], bars.Numbers("pre_close")[row]
		if factors[symbol] == 0 {
			factors[symbol], closes[symbol] = 1.5, preClose
		}
		factors[symbol], closes[symbol] = factors[symbol]*closes[symbol]/preClose, last
		line := ""
		for _, column := range []string{"date", "symbol", "open", "high", "low", "close", "volume", "amount", "float_shares", "total_shares", "st"} {
			line += bars.Column(column).Format(row) + ","
		}
		lines = append(lines, line+aid(last, preClose, factors[symbol])+"\n")
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
	return "date,symbol,open,high,low,close,volume,amount,float_shares,total_shares,st," + name + "\n" + strings.Join(lines, "")
}

func TestPreCloseIsRecoveredExactlyThroughDividendsAndSplits(t *testing.T) {
	bars := sim.New(sim.Options{Seed: 3, Stocks: 30, Days: 200}).Table(dataset.DailyBars)
	for name, aid := range map[string]func(last, preClose, factor float64) string{
		"change":  func(last, preClose, _ float64) string { return fmt.Sprint(last - preClose) },
		"pct_chg": func(last, preClose, _ float64) string { return fmt.Sprintf("%.4f", 100*(last/preClose-1)) },
		"涨跌幅":     func(last, preClose, _ float64) string { return fmt.Sprintf("%.2f", 100*(last/preClose-1)) },
	} {
		if got, refusals, err := readBars(t, withAid(bars, name, aid)); got != text(bars) {
			t.Errorf("%s: %v, %.3v", name, err, refusals)
		}
	}
	seen := map[int64]bool{}
	want := bars.Filter(func(row int) bool {
		symbol := bars.Ints("symbol")[row]
		defer func() { seen[symbol] = true }()
		return seen[symbol]
	})
	got, refusals, err := readBars(t, withAid(bars, "adj_factor", func(_, _, factor float64) string { return fmt.Sprintf("%.6f", factor) }))
	if got != text(want) || len(refusals) != len(seen) {
		t.Errorf("adj_factor: %v, %d refusals for %d stocks", err, len(refusals), len(seen))
	}
}

func TestAFractionIsNeverTakenForAChangeOrAPercentage(t *testing.T) {
	bars := sim.New(sim.Options{Seed: 3, Stocks: 5, Days: 30}).Table(dataset.DailyBars)
	for _, name := range []string{"change", "pct_chg"} {
		for _, per := range []float64{1e2, 1e6} {
			_, _, err := readBars(t, withAid(bars, name, func(last, preClose, _ float64) string { return fmt.Sprint(math.Round((last/preClose-1)*per) / per) }))
			if err == nil || !strings.Contains(err.Error(), "not the previous close") {
				t.Errorf("%s to 1/%v: %v", name, per, err)
			}
		}
	}
}

func TestDoubtfulBarsAreNamed(t *testing.T) {
	const (
		unnamedHeader = "date,open,high,low,close,pre_close,volume,amount\n"
		unnamedBar    = "2024-03-14,8.1,8.3,8.05,8.2,8.13,1234567,10098758\n"
	)
	weekly := header
	for week := range market.Date(12) {
		weekly += fmt.Sprintf("%s,600123.SH,8.1,8.3,8.05,8.2,8.2,100,820,0\n", market.MustDate("2024-01-05")+7*week)
	}
	daily := dataset.DailyBars
	check(t, FileReader{}, []fixture{
		{"000001.csv", daily, unnamedHeader + unnamedBar, []string{"000001.SZ,8.1"}},
		{"daily_600123_SH_20240314.csv", daily, unnamedHeader + unnamedBar, []string{madeUpBar}},
		{"sh000001.csv", daily, unnamedHeader + unnamedBar, []string{"refused 2 not_a_share"}},
		{"sh/000001.csv", daily, unnamedHeader + unnamedBar, []string{"refused 2 not_a_share"}},
		{"000001.SH.csv", daily, "code," + unnamedHeader + "'000001," + unnamedBar, []string{"refused 2 not_a_share"}},
		{"600000.csv", daily, "code," + unnamedHeader + `="600123",` + unnamedBar, []string{madeUpBar}},
		{"600123-600124.csv", daily, unnamedHeader + unnamedBar, []string{"failed ", "name each file after its stock"}},
		{"202403.csv", daily, unnamedHeader + unnamedBar, []string{"failed ", "needs a column for symbol"}},
		{"600123.units.csv", daily, "日期,开盘,最高,最低,收盘,昨收,成交量（手）,成交额(万元)\n2024-03-14,8.1,8.3,8.05,8.2,8.13,12345.67,1009.8758\n", []string{madeUpBar}},
		{"600123.lots.csv", daily, unnamedHeader + strings.Replace(unnamedBar, "1234567", "12345", 1), []string{"refused 2 wrong_units", "import.units"}},
		{"600123.float32.csv", daily, unnamedHeader + "2024-03-14,8.100000381469727,8.300000190734863,8.050000190734863,8.199999809265137,8.130000114440918,1234567,10098758\n", []string{madeUpBar}},
		{"600123.joined.csv", daily, unnamedHeader + unnamedHeader + unnamedBar + "2024-03-1", []string{madeUpBar, "note 2 ×1: passed over the header", "refused 4 malformed"}},
		{"600123.coarse.csv", daily, "date,open,high,low,close,pct_chg,volume,amount\n2024-03-14,1700,1700,1700,1700,1.23,1,1700\n", []string{"refused 2 missing_value", "too coarse"}},
		{"600123.divisor.csv", daily, "date,open,high,low,close,adj_factor,volume,amount\n2024-03-13,8,8,8,8,2,1,8\n2024-03-14,4,4,4,4,1,1,4\n", []string{"refused 3 bad_value: adj_factor falls"}},
		{"600123.wan.csv", daily, unnamedHeader + strings.Repeat("2024-03-14,8.1,8.3,8.05,8.2,8.13,123.4567,1009.8758\n", 3), []string{"failed ", "not whole shares"}},
		{"000905.SH.csv", dataset.IndexWeights, "date,index,symbol,weight\n2024-03-14,000905,000905,0.5\n2024-03-14,000905,600123,0.5\n", []string{"000905.SH,000905.SZ,0.5"}},
		{"weekly.csv", daily, weekly, []string{"failed ", "a week or more apart"}},
		{"shares.csv", dataset.ShareCounts, "date,symbol,float_shares,total_shares\n" + strings.Repeat("2024-03-14,600123,34567.89,45678.9\n", 3), []string{"failed ", "single shares"}},
		{"caps.csv", dataset.Fundamentals, "date,symbol,cap(万元)\n2024-03-14,600123,5\n", []string{"cap(万元)\n2024-03-14,600123.SH,,5\n"}},
		{"names.csv", dataset.Names, gbk("date,symbol,name\n2024-03-14,600123,虚构股份\n"), []string{"failed ", "line 2", "--encoding"}},
		{"book.csv", daily, "PK\x03\x04\x14\x00\x06\n", []string{"failed ", "save it as CSV"}},
	})
}

func TestTheUsersUnitsAndEncodingWinOverALayout(t *testing.T) {
	check(t, FileReader{Units: map[string]float64{"volume": 1, "amount": 1e4}, Encoding: simplifiedchinese.GBK}, []fixture{
		{"bars.csv", dataset.DailyBars, tushareHeader + "\n600123.SH,20240314,8.1,8.3,8.05,8.2,8.13,0,0,1234567,1009.8758\n", []string{madeUpBar}},
		{"names.csv", dataset.Names, gbk("date,symbol,name\n2024-03-14,600123,某某\n"), []string{"600123.SH,某某,"}},
		{"marked.csv", dataset.Names, "\ufeffdate,symbol,name\n2024-03-14,600123,某某\n", []string{"600123.SH,某某,"}},
	})
}
