//go:build realdata

package ingest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/dailyalpha/dailyalpha/market/dataset"
)

func TestRealVendorFilesGiveTheirKnownResults(t *testing.T) {
	dir := filepath.Join("..", "..", "shared", "vendor_files")
	if _, err := os.Stat(dir); err != nil {
		t.Skipf("there are no vendors' files in %s", dir)
	}
	for name, c := range map[string]struct {
		schema *dataset.Schema
		want   []string
	}{
		"tushare_daily_plus_daily_basic.csv": {dataset.DailyBars, []string{"2012-12-31,600000.SH,9.64,9.96,9.63,9.92,9.59,198451648,1956467612,"}},
		"tushare_daily.csv":                  {dataset.DailyBars, []string{"failed ", "the prices look adjusted"}},
		"tushare_stock_basic.csv":            {dataset.Securities, []string{"000001.SZ,1991-04-03"}},
		"tushare_index_weight.csv":           {dataset.IndexWeights, []string{"000300.SH,600519.SH,0.061717,", "note 0 ×1: the weights do not sum to 1"}},
		"baostock_daily.csv":                 {dataset.DailyBars, []string{"2023-01-03,600000.SH,7.27,7.28,7.17,7.23,7.28,25892521,"}},
		"akshare_eastmoney_daily.csv":        {dataset.DailyBars, []string{"2026-01-16,600000.SH,11.19,11.27,10.88,11.04,11.19,126811300,"}},
		"600519_1min.csv": {dataset.MinuteBars, []string{
			"09:30:00+08:00,600519.SH,1433.33,", "09:31:00+08:00,600519.SH,1433.33,1435,1429.01,1430.99,74100,", "note 2 ×59: an open of 0",
		}},
		"xingbuxing_utf8_title.csv": {dataset.DailyBars, []string{"1999-11-11,600000.SH,27.58,28.38,27.53,27.71,27.75,", ",320000000,2410000000,false,\n1999-11-12"}},
		"000001.XSHE.csv":           {dataset.DailyBars, []string{"failed ", "rounded to 0.01 cannot be turned back"}},
		"wind_export_gbk.csv":       {dataset.DailyBars, []string{"layout Wind;", "failed ", "the prices look adjusted"}},
		"SH#600000.txt":             {dataset.DailyBars, []string{"layout TongDaXin;", "failed ", "the prices look adjusted"}},
		"600000.SS.csv":             {dataset.DailyBars, []string{"failed ", "needs a column for pre_close", "no amount"}},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, outcome(FileReader{Schema: c.schema}, filepath.Join(dir, name)), c.want...)
		})
	}
}
