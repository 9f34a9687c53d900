package sim

import (
	"math"
	"os"
	"path/filepath"
	"strconv"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

const tushareHeader = "ts_code,trade_date,open,high,low,close,pre_close,change,pct_chg,vol,amount\n"

// WriteTushare saves daily bars as Tushare's daily gives them: a CSV file a stock, newest first, in lots and thousands.
func WriteTushare(dir string, bars *dataset.Table) error {
	symbols, open, high, low := bars.Ints("symbol"), bars.Numbers("open"), bars.Numbers("high"), bars.Numbers("low")
	last, preClose, volume, amount := bars.Numbers("close"), bars.Numbers("pre_close"), bars.Numbers("volume"), bars.Numbers("amount")
	files, dates := map[market.Symbol][]byte{}, map[market.Date]string{}
	for row := bars.Len() - 1; row >= 0; row-- {
		symbol, day := market.Symbol(symbols[row]), bars.Date(row)
		if dates[day] == "" {
			dates[day] = day.UTC().Format(",20060102")
		}
		text := files[symbol]
		if text == nil {
			text = append(make([]byte, 0, 90*int(day-bars.Date(0))*5/7), tushareHeader...)
		}
		text = append(symbol.AppendTo(text), dates[day]...)
		change := last[row] - preClose[row]
		for _, value := range [...]float64{
			open[row], high[row], low[row], last[row], preClose[row],
			round(change, 1e2), round(100*change/preClose[row], 1e4), volume[row] / 100, amount[row] / 1000,
		} {
			text = strconv.AppendFloat(append(text, ','), value, 'f', -1, 64)
		}
		files[symbol] = append(text, '\n')
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for symbol, text := range files {
		if err := os.WriteFile(filepath.Join(dir, symbol.String()+".csv"), text, 0o666); err != nil {
			return err
		}
	}
	return nil
}

func round(value, per float64) float64 { return math.Round(value*per) / per }
