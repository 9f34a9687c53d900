package ingest

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// asTraded says how to get prices as traded, with pre_close, from each vendor.
var asTraded = map[string]string{
	"Tushare":   "use pro.daily, or pro_bar with adj=None",
	"BaoStock":  `query with adjustflag="3" and the field preclose`,
	"AKShare":   `use stock_zh_a_hist with adjust=""`,
	"JoinQuant": "use get_price with fq=None and the fields pre_close and factor",
	"Wind":      "choose 不复权, and include 前收盘价",
	"TongDaXin": "TongDaXin's exports have no pre_close, so take the bars from another vendor, such as BaoStock",
}

func (s *source) whatToExport() string {
	advice := "export prices as traded"
	if s.Schema == dataset.DailyBars {
		advice += ", with pre_close"
	}
	if how := asTraded[s.Vendor]; how != "" {
		advice += ": " + how
	}
	return advice
}

func (s *source) adjusted(sign string) error {
	return fmt.Errorf("the prices look adjusted: %s; %s", sign, s.whatToExport())
}

// adviseOnMissing explains the two columns that vendors' bars really lack.
func (s *source) adviseOnMissing(err error) error {
	lacking, ok := errors.AsType[*missingColumns](err)
	if !ok {
		return err
	}
	if s.Schema == dataset.DailyBars && slices.Equal(lacking.missing, []string{"pre_close"}) {
		also := ""
		if !s.plan.bound.has("amount") {
			also = ", and there is no amount to check the units by"
		}
		return fmt.Errorf("daily_bars needs a column for pre_close, or a change or adj_factor to work it out from%s. "+
			"The previous close would make each dividend a fall; %s", also, s.whatToExport())
	}
	if slices.Equal(lacking.missing, []string{"symbol"}) {
		return fmt.Errorf("%w, or name each file after its stock, as 600000.SH.csv", err)
	}
	return err
}
