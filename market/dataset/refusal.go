package dataset

import "fmt"

// Reason names why a record is refused.
type Reason string

// The reasons for refusing a record.
const (
	Malformed       Reason = "malformed"        // the line or message cannot be taken apart
	TooLarge        Reason = "too_large"        // it is past a limit of size
	MissingValue    Reason = "missing_value"    // a required value is absent
	BadValue        Reason = "bad_value"        // a value is not of its column's type, or out of its range
	BadSymbol       Reason = "bad_symbol"       // the symbol is in no known spelling
	NotAShare       Reason = "not_a_share"      // a bar of an index, a fund, a bond or a B-share
	BadDate         Reason = "bad_date"         // the date is unreadable, ambiguous or before the exchanges opened
	FutureDate      Reason = "future_date"      // a bar of a day that has not come
	MarketClosed    Reason = "market_closed"    // a weekend, or a minute outside the sessions
	ImpossiblePrice Reason = "impossible_price" // not positive, or outside the bar's low and high
	NoEarlierBar    Reason = "no_earlier_bar"   // a file gives pre_close by a factor, and the bar before is not in the import
	WrongUnits      Reason = "wrong_units"      // amount / volume is nowhere near the prices, or a weight is a percentage
)

// Refusal says why one record was not taken.
type Refusal struct {
	Row    int // in the table that was checked; readers turn it into a line or a record number
	Reason Reason
	Detail string
}

// Refuse returns a refusal with a formatted detail.
func Refuse(reason Reason, format string, args ...any) *Refusal {
	return &Refusal{Reason: reason, Detail: fmt.Sprintf(format, args...)}
}

func (r *Refusal) Error() string { return r.Detail }
