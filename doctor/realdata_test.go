//go:build realdata

package doctor_test

import (
	"path/filepath"
	"testing"

	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/realdata"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

func TestRealDividendsAndSuspensionsAreNoGapsButLostBarsAmongThemAre(t *testing.T) {
	var files []string
	for _, path := range must.Get(filepath.Glob(filepath.Join(realdata.Path(t, "daily_bars"), "*"))) {
		files = append(files, filepath.Join("daily_bars", filepath.Base(path)))
	}
	bars := realdata.Table(t, dataset.DailyBars, files...)
	securities, calendar := realdata.Table(t, dataset.Securities, "securities.csv"), realdata.Table(t, dataset.Calendar, "calendar.csv")
	expect(t, newDoctor(t, bars, securities, calendar).Run(t.Context()), "history", "ok: no day is missing")

	// On the first of these days 557 stocks were suspended. The second, in the season of dividends, loses 2% of its bars.
	crash, dividends := market.MustDate("2015-07-08"), market.MustDate("2015-05-29")
	year := bars.Between(market.MustDate("2015-01-01"), market.MustDate("2015-12-31"))
	symbols := year.Ints("symbol")
	damaged := year.Filter(func(row int) bool {
		symbol := market.Symbol(symbols[row])
		return (year.Date(row) != crash || symbol.Exchange() != market.SZ) && (year.Date(row) != dividends || symbol.Code()%50 != 0)
	})
	expect(t, newDoctor(t, damaged, securities, calendar).Run(t.Context()), "history", "failure: 2015-05-29 has", "failure: 2015-07-08 has")
}
