package formula

// field is a series that comes from daily bars.
type field int

const (
	noField field = iota
	openField
	highField
	lowField
	closeField
	preCloseField
	vwapField
	volumeField
	amountField
	floatSharesField
	totalSharesField
	daysListedField
	fieldCount
)

var fields = map[string]field{
	"open": openField, "high": highField, "low": lowField, "close": closeField, "pre_close": preCloseField,
	"vwap": vwapField, "volume": volumeField, "amount": amountField,
	"float_shares": floatSharesField, "total_shares": totalSharesField, "days_listed": daysListedField,
}

// derivedFields are short for formulas.
var derivedFields = map[string]string{
	"return":   "$close / $pre_close - 1",
	"change":   "$return", // Qlib's name for it
	"cap":      "$close * $total_shares",
	"turnover": "$volume / $float_shares",
}
