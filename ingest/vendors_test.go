package ingest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/simplifiedchinese"

	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

func gbk(text string) string {
	return must.Get(simplifiedchinese.GBK.NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n")))
}

// outcome gives all that reading a file results in, a line for each record, refusal and note.
func outcome(reader FileReader, path string) string {
	var out strings.Builder
	var tables []*dataset.Table
	reader.Today = today + 1000
	reading, err := reader.ReadFile(path, func(chunk Chunk) error {
		tables = append(tables, chunk.Table)
		for _, refusal := range chunk.Refusals {
			fmt.Fprintf(&out, "refused %d %s: %s\n", refusal.Row, refusal.Reason, refusal.Detail)
		}
		return nil
	})
	fmt.Fprintf(&out, "layout %s;\n", reading.Vendor)
	if err != nil {
		return out.String() + "failed " + err.Error()
	}
	for _, note := range reading.Notes {
		fmt.Fprintf(&out, "note %d ×%d: %s\n", note.Line, note.Count, note.What)
	}
	return out.String() + text(dataset.Merge(reader.Schema, tables...))
}

// expect wants each part in the outcome, and no refusal, failure or note that a part does not name.
func expect(t *testing.T, got string, parts ...string) {
	t.Helper()
	all := strings.Join(parts, "\n")
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("want %q in\n%.2000s", part, got)
		}
	}
	for _, kind := range []string{"refused ", "failed ", "note "} {
		if strings.Contains("\n"+got, "\n"+kind) && !strings.Contains(all, kind) && !strings.Contains(all, "failed ") {
			t.Errorf("want nothing %sin\n%.2000s", kind, got)
		}
	}
}

type fixture struct {
	name    string
	schema  *dataset.Schema
	content string
	want    []string
}

func check(t *testing.T, reader FileReader, fixtures []fixture) {
	for _, f := range fixtures {
		t.Run(f.name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), f.name)
			must.Do(os.MkdirAll(filepath.Dir(path), 0o700))
			must.Do(os.WriteFile(path, []byte(f.content), 0o600))
			reader.Schema = f.schema
			expect(t, outcome(reader, path), f.want...)
		})
	}
}

const (
	tushareHeader  = "ts_code,trade_date,open,high,low,close,pre_close,change,pct_chg,vol,amount"
	baostockHeader = "date,code,open,high,low,close,preclose,volume,amount,adjustflag,turn,tradestatus,pctChg,isST\n"
	akshareHeader  = "日期,股票代码,开盘,收盘,最高,最低,成交量,成交额,振幅,涨跌幅,涨跌额,换手率\n"
	joinHeader     = ",open,close,high,low,volume,money,avg,high_limit,low_limit,pre_close,paused"
	windHeader     = "代码,简称,日期,前收盘价(元),开盘价(元),最高价(元),最低价(元),收盘价(元),成交量(股),成交金额(元),涨跌(元),均价(元),总市值(元),A股流通股本(股),总股本(股),\n"
	tdxHeader      = "      日期\t    开盘\t    最高\t    最低\t    收盘\t    成交量\t    成交额\n"
	// madeUpBar is what most of the fixtures say, each in its vendor's way.
	madeUpBar = "2024-03-14,600123.SH,8.1,8.3,8.05,8.2,8.13,1234567,10098758,"
)

// The numbers are made up.
var vendorFixtures = []fixture{
	{"tushare.csv", dataset.DailyBars, tushareHeader + ",total_share,float_share,total_mv\n" +
		"600123.SH,20240315,8.2,8.2,8.2,8.2,8.2,0.0,0.0,1.01,0.828,45678.9012,34567.8901,1\n" +
		"600123.SH,20240314,8.1,8.3,8.05,8.2,8.13,0.0699999,0.861,12345.67,10098.758,45678.9012,34567.8901,1\n",
		[]string{"layout Tushare;", madeUpBar + "345678901,456789012,,\n2024-03-15,600123.SH,8.2,8.2,8.2,8.2,8.2,101,828,"}},
	{"tushare_adjusted.csv", dataset.DailyBars, tushareHeader + "\n" +
		strings.Repeat("600123.SH,20240315,8.1,8.3,8.05,8.2,8.13,0,0,100,82\n", 50) + strings.Repeat("600123.SH,20240314,8.0919,8.2917,8.042,8.1918,8.1219,0,0,100,82\n", 3),
		[]string{"failed ", "prices look adjusted", "line 52", "adj=None"}},
	{"tushare_minutes.csv", dataset.MinuteBars, "ts_code,trade_time,close,open,high,low,vol,amount\n600123.SH,2024-03-14 09:31:00,8.2,8.1,8.3,8.05,700,5740\n",
		[]string{"09:31:00+08:00,600123.SH,8.1,8.3,8.05,8.2,700,5740,"}},
	{"stock_basic.csv", dataset.Securities, "ts_code,symbol,name,area,industry,list_date\n000123.SZ,000123,某某,深圳,银行,19950607\n",
		[]string{"000123.SZ,1995-06-07"}},
	{"index_weight.csv", dataset.IndexWeights, ",index_code,con_code,trade_date,weight,prev\n0,399300.SZ,600123.SH,20240102,7.1234,1\n1,399300.SZ,000123.SZ,20240102,0.45,1\n",
		[]string{"2024-01-02,000300.SH,600123.SH,0.071234,", "note 0 ×1: the weights do not sum to 1", "0.0757"}},
	{"index_fractions.csv", dataset.IndexWeights, "index_code,con_code,trade_date,weight\n000300.SH,600123.SH,20240102,0.6\n000300.SH,000123.SZ,20240102,0.4\n",
		[]string{"failed ", "are fractions"}},
	{"index_member_all.csv", dataset.Industries, "l1_code,l1_name,ts_code,name,in_date,out_date\n801780.SI,银行,600123.SH,某某,20100104,\n801780.SI,nan,600124.SH,某,20100104,\n",
		[]string{"2010-01-04,600123.SH,银行,", "refused 3 missing_value"}},
	{"baostock.csv", dataset.DailyBars, baostockHeader + "2024-03-14,sh.600123,8.1000,8.3000,8.0500,8.2000,8.1300,1234567,10098758.0000,3,0.500000,1,0.861,1\n" +
		"2024-03-15,sh.600123,8.2000,8.2000,8.2000,8.2000,8.2000,,,3,,0,,1\n",
		[]string{"layout BaoStock;", madeUpBar + "246913400,,true,\n2024-03-15,600123.SH,8.2,8.2,8.2,8.2,8.2,0,,,,true,"}},
	{"baostock_adjusted.csv", dataset.DailyBars, baostockHeader + "2024-03-14,sh.600123,8.1,8.3,8.05,8.2,8.13,1234567,10098758,2,0.5,1,0.861,0\n",
		[]string{"failed ", "adjustflag 2", `adjustflag="3"`}},
	{"baostock_minutes.csv", dataset.MinuteBars, "date,time,code,open,high,low,close,volume,amount,adjustflag\n2024-03-14,20240314093500000,sh.600123,8.1,8.3,8.05,8.2,700,5740,3\n",
		[]string{"2024-03-14T09:35:00+08:00,600123.SH,8.1"}},
	{"akshare.csv", dataset.DailyBars, akshareHeader + "2024-03-14,000123,8.1,8.2,8.3,8.05,12345,10098758.0,3.08,0.86,0.07,0.5\n",
		[]string{"layout AKShare;", "2024-03-14,000123.SZ,8.1,8.3,8.05,8.2,8.13,1234500,10098758,"}},
	{"akshare_adjusted.csv", dataset.DailyBars, akshareHeader + "2024-03-14,000123,7.6,7.7,7.8,7.55,12345,10098758.0,3.08,0.92,0.07,0.5\n",
		[]string{"failed ", "look adjusted", `adjust=""`}},
	{"600123_1min.csv", dataset.MinuteBars, "datetime,open,close,high,low,volume,成交额,均价\n" +
		"2024-03-15 09:30:00,0.0,8.5,8.5,8.5,1,850,8.5\n2024-03-14 09:31:00,0.0,8.15,8.16,8.12,7,5700,8.1\n2024-03-14 09:30:00,0.0,8.1,8.1,8.1,2,1620,8.1\n",
		[]string{"09:30:00+08:00,600123.SH,8.1,8.1,8.1,8.1,200,", "09:31:00+08:00,600123.SH,8.1,8.16,8.1,8.15,700,", "600123.SH,8.5,8.5,8.5,8.5,100,", "note 2 ×3: an open of 0"}},
	{"xingbuxing.csv", dataset.DailyBars, "某人整理\n股票代码,股票名称,交易日期,开盘价,最高价,最低价,收盘价,前收盘价,成交量,成交额,流通市值,总市值\n" +
		"sh600123,*ST某某,2024-03-14,8.1,8.3,8.05,8.2,8.13,1234567.0,10098758.0,2460000000.0,4100000000.0\n",
		[]string{madeUpBar + "300000000,500000000,true,"}},
	{"netease.csv", dataset.DailyBars, gbk("日期,股票代码,名称,收盘价,最高价,最低价,开盘价,前收盘,涨跌额,涨跌幅,换手率,成交量,成交金额,总市值,流通市值\n" +
		"2024-03-15,'600123,某某,0.0,0.0,0.0,0.0,8.2,None,None,0.0,0,0.0,4.1e+09,2.46e+09\n" +
		"2024-03-14,'600123,某某,8.2,8.3,8.05,8.1,8.13,0.07,0.861,0.41,1234567,10098758.0,4.1e+09,2.46e+09\n"),
		[]string{"layout NetEase;", madeUpBar + "300000000,500000000,false,\n2024-03-15,600123.SH,0,0,0,0,8.2,0,0,,,false,"}},
	{"600123.XSHG.csv", dataset.DailyBars, joinHeader + ",factor\n2024-03-14,8.1,8.2,8.3,8.05,1234567.0,10098758.0,8.18,8.94,7.32,8.13,0.0,1.0\n",
		[]string{"layout JoinQuant;", madeUpBar}},
	{"000123.XSHE.csv", dataset.DailyBars, joinHeader + ",factor\n2024-03-14,2.02,2.05,2.08,2.01,4938268.0,10098758.0,2.04,2.24,1.83,2.03,0.0,0.25\n",
		[]string{"failed ", "cannot be turned back", "fq=None"}},
	{"000124.XSHE.csv", dataset.DailyBars, joinHeader + "\n2024-03-14,2.02,2.05,2.08,2.01,4938268.0,10098758.0,2.04,2.24,1.83,2.03,0.0\n",
		[]string{"failed ", "no factor column"}},
	{"wind.csv", dataset.DailyBars, gbk(windHeader + "600123.SH,ST某某,2024-03-13,N/A,8.1,8.3,8.05,8.13,100,813,N/A,8.13,1,300000000,500000000,\n" +
		"600123.SH,ST某某,2024-03-14,8.13,8.1,8.3,8.05,8.2,1234567,10098758,0.07,8.18,1,300000000,500000000,\n\n数据来源：Wind\n"),
		[]string{"layout Wind;", madeUpBar + "300000000,500000000,,", "refused 2 missing_value", "note 5 ×1: passed over"}},
	{"wind_adjusted.csv", dataset.DailyBars, gbk(windHeader + "600123.SH,某某,2024-03-14,1.0163,1.0125,1.0375,1.0063,1.025,1234567,10098758,0.0087,8.18,1,3,5,\n"),
		[]string{"layout Wind;", "failed ", "look adjusted", "不复权"}},
	{"wind_database.csv", dataset.DailyBars, "S_INFO_WINDCODE,TRADE_DT,S_DQ_PRECLOSE,S_DQ_OPEN,S_DQ_HIGH,S_DQ_LOW,S_DQ_CLOSE,S_DQ_VOLUME,S_DQ_AMOUNT,S_DQ_ADJCLOSE\n" +
		"600123.SH,20240314,8.13,8.1,8.3,8.05,8.2,12345.67,10098.758,99\n", []string{madeUpBar}},
	{"SH#600123.txt", dataset.DailyBars, gbk("600123 某某 日线 前复权\n" + tdxHeader + "2024/03/14,0.81,0.83,0.80,0.82,1234567,10098758.00\n数据来源:通达信\n"),
		[]string{"layout TongDaXin;", "failed ", "look adjusted", "no pre_close"}},
	{"SZ#000123.txt", dataset.MinuteBars, gbk("000123 某某 1分钟线 不复权\n" + strings.Replace(tdxHeader, "\t", "\t    时间\t", 1) + "2024/03/14,0931,8.1,8.3,8.05,8.2,700,5740.00\n数据来源:通达信\n"),
		[]string{"2024-03-14T09:31:00+08:00,000123.SZ,8.1,8.3,8.05,8.2,700,5740,", "note 4 ×1"}},
	{"600123.SS.csv", dataset.DailyBars, "Date,Open,High,Low,Close,Adj Close,Volume\n2024-03-14,4.051,4.151,4.026,4.101,3.2,2469134\n",
		[]string{"failed ", "needs a column for pre_close", "no amount"}},
}

func TestVendorsFilesAreReadOrRefusedWithWhatToExport(t *testing.T) {
	check(t, FileReader{}, vendorFixtures)
}
