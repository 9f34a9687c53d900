// Package dataset defines the engine's input: one schema a dataset, a columnar table that holds any of them,
// and the reasons for which a record is refused.
package dataset

import (
	"fmt"
	"slices"
	"strings"
)

// Type is what a column holds.
type Type int

// The column types. Number and Text have slices of their own in a Column; the rest are kept in Ints.
const (
	Number  Type = iota
	Text         // UTF-8
	Date         // a market.Date
	Time         // Unix seconds
	Symbol       // a market.Symbol
	Flag         // 0 or 1
	Integer      // 64 bits
)

// Field describes a column.
type Field struct {
	Name     string
	Type     Type
	Optional bool // the column may be absent
	Nullable bool // a value may be absent; always so in an optional column
}

// Span is how much of a dataset is stored and loaded as one piece.
type Span int

// The spans.
const (
	Whole Span = iota // reference data, needed from its beginning whatever the day
	Month
	Day
)

// Schema describes a dataset.
type Schema struct {
	Name   string
	Fields []Field
	Keys   int  // the first Keys fields identify a record
	Open   bool // further numeric columns are kept
	Span   Span
	// rule returns a check of one table's rows, beyond their types. It may be nil.
	rule func(*Table) func(row int) *Refusal
}

// IsFlow reports whether records belong to the day they name, so that a feed sends them in order of date.
func (s *Schema) IsFlow() bool { return s.Span != Whole }

// Revision names the optional column that every dataset has: of two records with one key, the higher wins.
const Revision = "revision"

// FoldedRevision marks a daily bar that was summed from minute bars. It is the lowest, so an official bar replaces it.
const FoldedRevision = -1

func key(name string, t Type) Field { return Field{Name: name, Type: t} }
func optional(name string, t Type) Field {
	return Field{Name: name, Type: t, Optional: true, Nullable: true}
}
func number(name string) Field { return Field{Name: name, Type: Number} }

var (
	date   = key("date", Date)
	symbol = key("symbol", Symbol)
)

// The datasets.
var (
	Calendar    = define(Schema{Name: "calendar", Keys: 1, rule: calendarRule}, date, optional("is_open", Flag))
	Securities  = define(Schema{Name: "securities", Keys: 1}, symbol, key("list_date", Date))
	Industries  = define(Schema{Name: "industries", Keys: 2}, date, symbol, key("industry", Text))
	Names       = define(Schema{Name: "names", Keys: 2}, date, symbol, key("name", Text))
	ShareCounts = define(Schema{Name: "share_counts", Keys: 2, rule: notNegative("float_shares", "total_shares")},
		date, symbol, number("float_shares"), number("total_shares"))
	IndexWeights = define(Schema{Name: "index_weights", Keys: 3, rule: weightRule},
		date, key("index", Text), symbol, number("weight"))
	Fundamentals = define(Schema{Name: "fundamentals", Keys: 2, Open: true}, date, symbol)
	IndexStates  = define(Schema{Name: "index_states", Keys: 2}, date, key("series", Text), number("value"))
	Exposures    = define(Schema{Name: "exposures", Keys: 2, Open: true, Span: Month}, date, symbol)
	Holdings     = define(Schema{Name: "holdings", Keys: 3, Span: Month},
		date, key("account", Text), symbol, number("shares"), optional("sellable", Number))
	DailyStatus = define(Schema{Name: "daily_status", Keys: 2, Span: Month, rule: statusRule},
		date, symbol, Field{Name: "pre_close", Nullable: true}, optional("st", Flag), optional("suspended", Flag),
		optional("limit_up", Number), optional("limit_down", Number))
	MinuteBars = define(Schema{Name: "minute_bars", Keys: 2, Span: Day, rule: minuteBarRule},
		key("time", Time), symbol, number("open"), number("high"), number("low"), number("close"), number("volume"),
		optional("amount", Number), optional("pre_close", Number))
	OptionQuotes = define(Schema{Name: "option_quotes", Keys: 6, Span: Month, rule: optionRule},
		date, key("underlying", Text), key("expiry", Date), key("kind", Text), number("strike"),
		optional("contract", Text), Field{Name: "last", Nullable: true}, optional("bid", Number), optional("ask", Number))
	DailyBars = define(Schema{Name: "daily_bars", Keys: 2, Span: Month, rule: dailyBarRule},
		date, symbol, number("open"), number("high"), number("low"), number("close"), number("pre_close"),
		number("volume"), optional("amount", Number), optional("float_shares", Number),
		optional("total_shares", Number), optional("st", Flag))
	// EndOfDay is a feed's marker: how many daily bars it has sent for the date.
	EndOfDay = define(Schema{Name: "end_of_day", Keys: 1, Span: Month, rule: markerRule}, date, key("bars", Integer))
)

// All lists the datasets in the order in which a feed sends one day's records.
var All = []*Schema{
	Calendar, Securities, Industries, Names, ShareCounts, IndexWeights, Fundamentals, Exposures, Holdings,
	DailyStatus, MinuteBars, IndexStates, OptionQuotes, DailyBars, EndOfDay,
}

func define(s Schema, fields ...Field) *Schema {
	s.Fields = append(fields, optional(Revision, Integer))
	return &s
}

// Named returns the dataset of that name.
func Named(name string) (*Schema, error) {
	if i := slices.IndexFunc(All, func(s *Schema) bool { return s.Name == name }); i >= 0 {
		return All[i], nil
	}
	return nil, fmt.Errorf("there is no dataset %q; the datasets are %s", name, strings.Join(AllNames(), ", "))
}

// AllNames returns the datasets' names in alphabetical order.
func AllNames() []string {
	names := make([]string, len(All))
	for i, s := range All {
		names[i] = s.Name
	}
	slices.Sort(names)
	return names
}
