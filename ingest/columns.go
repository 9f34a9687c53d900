// Package ingest turns users' files and a feed's messages into checked tables, and says why it refused the rest.
package ingest

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// maxColumns limits the columns of a file or a message.
const maxColumns = 1024

// aliases lists other names for each column, the more trusted first. It holds only names whose units and meaning
// are the column's own, or which a check of each record would expose.
var aliases = map[string][]string{
	"date":       {"trade_date", "trading_date", "trade_dt", "cal_date", "calendar_date", "day", "日期", "交易日期", "datetime", "time"},
	"time":       {"datetime", "trade_time", "timestamp", "时间"},
	"symbol":     {"con_code", "ts_code", "code", "ticker", "stock_code", "instrument", "股票代码", "证券代码", "代码"},
	"open":       {"open_price", "开盘", "开盘价"},
	"high":       {"high_price", "最高", "最高价"},
	"low":        {"low_price", "最低", "最低价"},
	"close":      {"close_price", "收盘", "收盘价"},
	"pre_close":  {"prev_close", "previous_close", "前收盘", "前收盘价", "昨收", "昨收价"},
	"amount":     {"money", "成交额", "成交金额"},
	"st":         {"is_st"},
	"list_date":  {"listing_date", "ipo_date", "上市日期"},
	"is_open":    {"is_trading_day"},
	"industry":   {"行业"},
	"name":       {"名称", "股票名称"},
	"index":      {"index_code"},
	"suspended":  {"paused"},
	"limit_up":   {"up_limit", "high_limit"},
	"limit_down": {"down_limit", "low_limit"},
	"expiry":     {"expiration", "maturity_date"},
	"kind":       {"call_put", "option_type"},
	"strike":     {"strike_price", "exercise_price"},
}

// lotNames are names for the volume that some vendors fill with lots. Only an amount beside them shows which it is.
var lotNames = []string{"vol", "成交量"}

var separatorsInNames = strings.NewReplacer("_", "", " ", "", "-", "", "\u00a0", "")

// fold makes Pre Close, preClose and PRE_CLOSE one name.
func fold(name string) string {
	return separatorsInNames.Replace(strings.ToLower(strings.TrimSpace(name)))
}

// Names maps a user's own column names to a dataset's.
type Names map[string]string

// binding says which of a table's columns each of a source's columns fills; "" is none.
type binding []string

type missingColumns struct {
	dataset         string
	missing, header []string
}

func (e *missingColumns) Error() string {
	return fmt.Sprintf("%s needs a column for %s, and the columns are %.300s; rename one, or map it under import.columns in the settings",
		e.dataset, strings.Join(e.missing, ", "), strings.Join(e.header, ", "))
}

// refuseColumns turns an error of bind into the refusal of a message.
func refuseColumns(err error) *dataset.Refusal {
	if lacking, ok := errors.AsType[*missingColumns](err); ok {
		return dataset.Refuse(dataset.MissingValue, "%s is missing", strings.Join(lacking.missing, ", "))
	}
	return dataset.Refuse(dataset.Malformed, "%v", err)
}

// bind matches a header to a schema. With an error it still returns what it matched.
func bind(schema *dataset.Schema, header []string, own Names) (binding, error) {
	if len(header) > maxColumns {
		return nil, fmt.Errorf("there are %d columns, and the limit is %d", len(header), maxColumns)
	}
	folded := make([]string, len(header))
	for i, name := range header {
		folded[i] = fold(name)
	}
	bound := make(binding, len(header))
	var missing []string
	var problem error
	for _, field := range schema.Fields {
		i := findColumn(field.Name, folded, bound, own)
		switch {
		case i >= 0:
			bound[i] = field.Name
			if slices.Contains(folded[i+1:], folded[i]) {
				problem = fmt.Errorf("two columns are called %q; remove one", header[i])
			}
		case !field.Optional:
			missing = append(missing, field.Name)
		}
	}
	if len(missing) > 0 {
		return bound, &missingColumns{schema.Name, missing, header}
	}
	if i := slices.Index(bound, "volume"); i >= 0 && slices.Contains(lotNames, folded[i]) && own[header[i]] == "" && !slices.Contains(bound, "amount") {
		problem = fmt.Errorf("%q may be in lots or in shares, and there is no amount to tell by; give shares and call the column volume", header[i])
	}
	if schema.Open && problem == nil {
		problem = bound.keepTheRest(header)
	}
	return bound, problem
}

func findColumn(field string, folded []string, taken binding, own Names) int {
	var candidates, mappedElsewhere []string
	for theirs, ours := range own {
		if ours == field {
			candidates = append(candidates, theirs)
		} else {
			mappedElsewhere = append(mappedElsewhere, fold(theirs))
		}
	}
	slices.Sort(candidates)
	candidates = append(append(candidates, field), aliases[field]...)
	if field == "volume" {
		candidates = append(candidates, lotNames...)
	}
	for _, candidate := range candidates {
		name := fold(candidate)
		if i := slices.Index(folded, name); i >= 0 && taken[i] == "" && !slices.Contains(mappedElsewhere, name) {
			return i
		}
	}
	return -1
}

// keepTheRest binds the further columns of an open dataset under their own names, in lower case.
func (b binding) keepTheRest(header []string) error {
	for i, name := range header {
		name = strings.ToLower(strings.TrimSpace(name))
		isRowIndex := name == "" || strings.HasPrefix(name, "unnamed: ") || strings.HasPrefix(name, "__index_level_")
		if b[i] != "" || isRowIndex {
			continue
		}
		if slices.Contains(b, name) {
			return fmt.Errorf("two columns are called %q; remove one", name)
		}
		if len(name) > dataset.MaxTextBytes {
			return fmt.Errorf("the name of column %d is longer than %d bytes", i+1, dataset.MaxTextBytes)
		}
		b[i] = name
	}
	return nil
}

func (b binding) count() int {
	return len(slices.DeleteFunc(slices.Clone(b), func(name string) bool { return name == "" }))
}

// ignored returns the header's names that fill no column.
func (b binding) ignored(header []string) []string {
	var names []string
	for i, name := range header {
		if b[i] == "" && strings.TrimSpace(name) != "" {
			names = append(names, name)
		}
	}
	return names
}
