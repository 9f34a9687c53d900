package ingest

import (
	"bytes"
	"slices"
	"strings"

	"golang.org/x/text/encoding/simplifiedchinese"
)

// Units, as what a value is multiplied by to give shares, yuan or a fraction.
const (
	one          = 1
	lots         = 100
	thousands    = 1e3
	tenThousands = 1e4
	percent      = 0.01
)

// usualNames lists other names for each column, the more trusted first. It holds only names whose units and meaning
// are the column's own whoever wrote them, or which a check of the records would expose.
var usualNames = map[string][]string{
	"date":           {"trade_date", "trading_date", "trade_dt", "cal_date", "calendar_date", "day", "日期", "交易日期", "datetime", "time"},
	"time":           {"datetime", "trade_time", "timestamp", "时间", "day", "date", "日期"},
	"symbol":         {"con_code", "ts_code", "code", "ticker", "stock_code", "instrument", "股票代码", "证券代码", "代码"},
	"open":           {"open_price", "开盘", "开盘价"},
	"high":           {"high_price", "最高", "最高价"},
	"low":            {"low_price", "最低", "最低价"},
	"close":          {"close_price", "收盘", "收盘价"},
	"pre_close":      {"prev_close", "previous_close", "前收盘", "前收盘价", "昨收", "昨收价"},
	"volume":         lotNames,
	"amount":         {"money", "amt", "成交额", "成交金额"},
	"st":             {"is_st"},
	"list_date":      {"listing_date", "ipo_date", "上市日期"},
	"is_open":        {"is_trading_day"},
	"industry":       {"行业"},
	"name":           {"名称", "股票名称"},
	"index":          {"index_code"},
	"suspended":      {"paused"},
	"limit_up":       {"up_limit", "high_limit"},
	"limit_down":     {"down_limit", "low_limit"},
	"expiry":         {"expiration", "maturity_date"},
	"kind":           {"call_put", "option_type"},
	"strike":         {"strike_price", "exercise_price"},
	"change":         {"chg", "涨跌额", "涨跌"},
	"pct_change":     {"pct_chg", "涨跌幅"},
	"adj_factor":     {"复权因子"},
	"applied_factor": {"factor"},
	"trading":        {"trade_status"},
}

// lotNames are names for the volume that some vendors fill with lots. A layout or an amount must show which it is.
var lotNames = []string{"vol", "成交量"}

// column is a vendor's name for one of a dataset's fields or aids, and its unit.
type column struct {
	name, field string
	unit        float64
}

// layout is how one vendor writes one kind of file.
type layout struct {
	vendor string
	// marks tell it: a header that has all the names of any one of them.
	marks   []string
	widest  int // the most columns that it has, where its names alone are too common
	gbk     bool
	columns []column // beyond usualNames
	// adjusts says that the vendor adjusts prices and volumes alike unless asked not to, so that only its factor shows it.
	adjusts bool
}

// unnamed stands for the column without a name in which pandas writes a frame's index.
const unnamed = ""

// layouts are tried in order.
var layouts = []layout{
	{vendor: "Tushare", marks: []string{"ts_code trade_time vol"}, columns: []column{{"vol", "volume", one}}},
	{vendor: "Tushare", marks: []string{"ts_code trade_date vol", "trade_date vol amount", "ts_code float_share"}, columns: []column{
		{"vol", "volume", lots}, {"amount", "amount", thousands},
		{"float_share", "float_shares", tenThousands}, {"total_share", "total_shares", tenThousands},
		{"ts_code", "series", one}, {"close", "value", one},
	}},
	{vendor: "Tushare", marks: []string{"index_code con_code trade_date"}, columns: []column{{"weight", "weight", percent}}},
	{vendor: "Tushare", marks: []string{"ts_code name start_date", "ts_code l1_name in_date"}, columns: []column{
		{"start_date", "date", one}, {"in_date", "date", one}, {"l1_name", "industry", one},
	}},
	{vendor: "Tushare", marks: []string{"ts_code list_date", "cal_date is_open"}},
	{vendor: "BaoStock", marks: []string{"adjustflag", "tradestatus isST", "code_name", "liqaShare", "calendar_date"}, columns: []column{
		{"turn", "turnover", percent}, {"code", "series", one}, {"close", "value", one},
		{"pubDate", "date", one}, {"liqaShare", "float_shares", one}, {"totalShare", "total_shares", one}, {"updateDate", "date", one},
	}},
	{vendor: "Wind", marks: []string{"简称 成交金额(元)"}, gbk: true, columns: []column{
		{"A股流通股本", "float_shares", one}, {"总股本", "total_shares", one},
	}},
	{vendor: "Wind", marks: []string{"s_info_windcode"}, columns: []column{
		{"s_info_windcode", "symbol", one}, {"s_dq_open", "open", one}, {"s_dq_high", "high", one}, {"s_dq_low", "low", one},
		{"s_dq_close", "close", one}, {"s_dq_preclose", "pre_close", one},
		{"s_dq_volume", "volume", lots}, {"s_dq_amount", "amount", thousands},
	}},
	{vendor: "Wind", marks: []string{"amt volume"}, columns: []column{{unnamed, "date", one}, {unnamed, "time", one}}},
	{vendor: "NetEase", marks: []string{"名称 前收盘 成交金额"}, gbk: true, columns: []column{
		{"名称", "name", one}, {"流通市值", "float_cap", one}, {"总市值", "total_cap", one},
	}},
	{vendor: "Xingbuxing", marks: []string{"股票名称 交易日期 前收盘价 流通市值 总市值"}, gbk: true, columns: []column{
		{"股票名称", "name", one}, {"流通市值", "float_cap", one}, {"总市值", "total_cap", one},
	}},
	{vendor: "AKShare", marks: []string{"开盘 振幅 涨跌额", "时间 开盘 成交额 均价", "datetime 成交额 均价"}, columns: []column{
		{"成交量", "volume", lots}, {"volume", "volume", lots},
	}},
	{vendor: "AKShare", marks: []string{"outstanding_share"}, columns: []column{{"outstanding_share", "float_shares", one}}},
	{vendor: "TongDaXin", marks: []string{"日期 开盘 最高 最低 收盘 成交量 成交额"}, gbk: true, widest: 8},
	{vendor: "JoinQuant", marks: []string{"money"}, adjusts: true, columns: []column{{unnamed, "date", one}, {unnamed, "time", one}}},
}

// layoutOf returns the layout that a header's folded names mark, or one without a vendor.
func layoutOf(folded []string) *layout {
	return firstLayout(func(l *layout, name string) bool {
		return (l.widest == 0 || len(folded) <= l.widest) && slices.Contains(folded, fold(name))
	})
}

// isGBKLayout reports whether a file starts with the very bytes in which a vendor writes its header in GBK.
func isGBKLayout(start []byte) bool {
	return firstLayout(func(l *layout, name string) bool {
		if !l.gbk {
			return false
		}
		written, err := simplifiedchinese.GBK.NewEncoder().Bytes([]byte(name))
		return err == nil && bytes.Contains(start, written)
	}).gbk
}

func firstLayout(has func(l *layout, name string) bool) *layout {
	for i := range layouts {
		for _, mark := range layouts[i].marks {
			if !slices.ContainsFunc(strings.Fields(mark), func(name string) bool { return !has(&layouts[i], name) }) {
				return &layouts[i]
			}
		}
	}
	return &layout{}
}
