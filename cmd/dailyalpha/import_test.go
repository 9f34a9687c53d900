package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/dailyalpha/dailyalpha/inference/inferencetest"
	"github.com/dailyalpha/dailyalpha/inference/ortlib"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/store"
)

// download is vendors' files, by path.
type download map[string]string

func (d download) add(path, header string, cells ...any) {
	if d[path] == "" {
		d[path] = header + "\n"
	}
	d[path] += strings.ReplaceAll(fmt.Sprintln(cells...), " ", ",")
}

func compact(day market.Date) string { return day.UTC().Format("20060102") }

func dotted(symbol market.Symbol) string {
	code, exchange, _ := strings.Cut(symbol.String(), ".")
	return strings.ToLower(exchange) + "." + code
}

// downloadOf writes a market as Tushare and BaoStock give it.
func downloadOf(m *sim.Market) download {
	d := download{}
	for day := m.Days[0]; day <= m.Days[len(m.Days)-1]; day++ {
		open := dataset.FlagOf(m.Table(dataset.Calendar).Between(day, day).Len() == 1)
		d.add("tushare/trade_cal.csv", "exchange,cal_date,is_open", "SSE", compact(day), open)
		d.add("baostock/trade_dates.csv", "calendar_date,is_trading_day", day, open)
	}
	securities, names, closes := m.Table(dataset.Securities), m.Table(dataset.Names), m.Table(dataset.IndexStates)
	for row, listed := range securities.Ints("list_date") {
		symbol := market.Symbol(securities.Ints("symbol")[row])
		d.add("tushare/stock_basic/L.csv", ",ts_code,symbol,name,list_date", row, symbol, symbol.String()[:6], "某某", compact(market.Date(listed)))
		d.add("baostock/stock_basic.csv", "code,code_name,ipoDate,outDate,type,status", dotted(symbol), "某某", market.Date(listed), "", 1, 1)
	}
	for row, name := range names.Texts("name") {
		d.add("tushare/namechange.csv", "ts_code,name,start_date,end_date,ann_date", market.Symbol(names.Ints("symbol")[row]), name, compact(names.Date(row)), "", "")
	}
	for row, value := range closes.Numbers("value") {
		d.add("tushare/index_daily.csv", "ts_code,trade_date,close,vol,amount", "000906.SH", compact(closes.Date(row)), value, 1, 1)
		d.add("baostock/index.csv", "date,code,close,adjustflag", closes.Date(row), "sh.000906", value, 3)
	}
	bars, counted := m.Table(dataset.DailyBars), map[market.Symbol]float64{}
	for row := range bars.Len() {
		day, symbol, at := bars.Date(row), market.Symbol(bars.Ints("symbol")[row]), func(name string) float64 { return bars.Numbers(name)[row] }
		d.add("tushare/daily/"+compact(day)+".csv", ",ts_code,trade_date,open,high,low,close,pre_close,vol,amount",
			row, symbol, compact(day), at("open"), at("high"), at("low"), at("close"), at("pre_close"), at("volume")/100, at("amount")/1000)
		d.add("baostock/k_data/"+dotted(symbol)+".csv", "date,code,open,high,low,close,preclose,volume,amount,adjustflag,turn,tradestatus,isST",
			day, dotted(symbol), at("open"), at("high"), at("low"), at("close"), at("pre_close"), at("volume"), at("amount"),
			3, 100*at("volume")/at("float_shares"), 1, bars.Ints("st")[row])
		if total := at("total_shares"); counted[symbol] != total {
			counted[symbol] = total
			d.add("tushare/daily_basic/"+compact(day)+".csv", "ts_code,trade_date,close,total_share,float_share", symbol, compact(day), at("close"), total/1e4, at("float_shares")/1e4)
			d.add("baostock/profit/"+dotted(symbol)+".csv", "code,pubDate,statDate,totalShare,liqaShare", dotted(symbol), day, day-30, total, at("float_shares"))
		}
	}
	return d
}

// TestTheWalkThroughsGiveTheScoresOfCleanData runs the commands of docs/importing.md as a script.
func TestTheWalkThroughsGiveTheScoresOfCleanData(t *testing.T) {
	simulated := sim.New(sim.Options{Seed: 1, Stocks: 40, Days: 70})
	manual := string(must.Get(os.ReadFile(filepath.Join("..", "..", "docs", "importing.md"))))
	walks := regexp.MustCompile("(?s)## A whole history from (\\w+).*?```sh\n(.*?)```").FindAllStringSubmatch(manual, -1)
	if len(walks) != 2 {
		t.Fatalf("the manual has %d walk-throughs", len(walks))
	}
	script := "exec dailyalpha --dir clean score\nexec dailyalpha --dir clean export scores --out clean.csv\n"
	for _, walk := range walks {
		for line := range strings.Lines(walk[2]) {
			script += strings.Replace(line, "dailyalpha", "exec dailyalpha --dir "+walk[1]+".desk", 1) +
				"! stdout 'refused|warning|degraded, (no_|broken|missing|low|model)|share count'\n" // but for short_history
		}
		script += "exec dailyalpha --dir " + walk[1] + ".desk export scores --out got.csv\ncmp got.csv clean.csv\n"
	}
	for path, content := range downloadOf(simulated) {
		script += "-- " + path + " --\n" + content
	}
	dir, library := t.TempDir(), inferencetest.Library(t)
	must.Do(os.WriteFile(filepath.Join(dir, "walks.txtar"), []byte(script), 0o600))
	testscript.Run(t, testscript.Params{Dir: dir, Setup: func(env *testscript.Env) error {
		env.Setenv(ortlib.Variable, library)
		return service.Store(store.Open(filepath.Join(env.WorkDir, "clean")), simulated.Table(dataset.Calendar),
			simulated.Table(dataset.Securities), simulated.Table(dataset.IndexStates), simulated.Table(dataset.DailyBars))
	}})
}
