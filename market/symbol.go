package market

import (
	"fmt"
	"strings"
)

// Exchange is where a security is listed.
type Exchange uint32

// The exchanges, in the order of their suffixes.
const (
	BJ Exchange = iota + 1
	SH
	SZ
)

var (
	suffixes      = [...]string{BJ: "BJ", SH: "SH", SZ: "SZ"}
	exchangeNames = map[string]Exchange{
		"SH": SH, "SS": SH, "XSHG": SH, "SSE": SH, "SHSE": SH, "SHG": SH, "SHA": SH,
		"SZ": SZ, "XSHE": SZ, "SZSE": SZ, "SHE": SZ,
		"BJ": BJ, "BSE": BJ, "BJSE": BJ, "XBSE": BJ,
	}
)

// Symbol is a six-digit code with its exchange. Symbols sort as their text does.
type Symbol uint32

// Cash is the symbol of the cash row in an account's holdings.
const Cash Symbol = 1_000_000 << 2

// NewSymbol joins a code and an exchange.
func NewSymbol(code int, exchange Exchange) Symbol { return Symbol(code)<<2 | Symbol(exchange) }

// Code returns the six digits as a number.
func (s Symbol) Code() int { return int(s >> 2) }

// Exchange returns where the security is listed.
func (s Symbol) Exchange() Exchange { return Exchange(s & 3) }

// IsAShare reports whether the code lies in its exchange's range for A-shares.
// Indices, funds, bonds and B-shares do not: 000001.SH is an index, 000001.SZ a bank.
func (s Symbol) IsAShare() bool { return s.Exchange() != 0 && homeExchange(s.Code()) == s.Exchange() }

// homeExchange returns the exchange on which a code is an A-share, or 0.
func homeExchange(code int) Exchange {
	switch {
	case code >= 600_000 && code < 700_000:
		return SH
	case code > 0 && code < 10_000, code >= 300_000 && code < 310_000:
		return SZ
	case code >= 430_000 && code < 440_000, code >= 830_000 && code < 880_000, code >= 920_000 && code < 930_000:
		return BJ
	}
	return 0
}

func (s Symbol) String() string { return string(s.AppendTo(make([]byte, 0, len("600000.SH")))) }

// AppendTo appends the symbol's text.
func (s Symbol) AppendTo(text []byte) []byte {
	if s == Cash {
		return append(text, "CASH"...)
	}
	digits := [7]byte{6: '.'}
	for i, code := 5, s.Code(); i >= 0; i, code = i-1, code/10 {
		digits[i] = byte('0' + code%10)
	}
	return append(append(text, digits[:]...), suffixes[s.Exchange()]...)
}

// MarshalText writes the symbol as 600000.SH.
func (s Symbol) MarshalText() ([]byte, error) { return s.AppendTo(nil), nil }

// UnmarshalText reads any spelling that ParseSymbol does.
func (s *Symbol) UnmarshalText(text []byte) (err error) {
	*s, err = ParseSymbol(string(text))
	return err
}

// ParseSymbol reads 600000.SH, 600000.XSHG, 600000.SS, sh600000 or sh.600000, in either letter case.
// A bare code, even one that a spreadsheet has stripped of its zeros, is taken as the A-share of that code.
func ParseSymbol(text string) (Symbol, error) {
	if len(text) == len("600000.SH") && text[6:8] == ".S" { // nearly all that is ever read
		if high, middle, low := twoDigits(text), twoDigits(text[2:]), twoDigits(text[4:]); high|middle|low >= 0 {
			switch code := 10_000*high + 100*middle + low; text[8] {
			case 'H':
				return NewSymbol(code, SH), nil
			case 'Z':
				return NewSymbol(code, SZ), nil
			}
		}
	}
	spelt, start := strings.TrimPrefix(strings.TrimSpace(text), "'"), 0
	for start < len(spelt) && !isDigit(spelt[start]) {
		start++
	}
	if start == len(spelt) {
		if strings.EqualFold(spelt, "CASH") {
			return Cash, nil
		}
		return 0, badSymbol(text)
	}
	code, end := 0, start
	for ; end < len(spelt) && end-start < 6 && isDigit(spelt[end]); end++ {
		code = code*10 + int(spelt[end]-'0')
	}
	prefix, suffix := spelt[:start], spelt[end:]
	var exchange Exchange
	switch {
	case end-start < 6 && spelt[start] == '0': // a spreadsheet strips all the zeros; 00700 is of Hong Kong
	case prefix == "" && (suffix == "" || suffix == ".0"): // pandas makes floats of codes once one is missing
		exchange = homeExchange(code)
	case end-start == 6 && prefix == "":
		exchange = exchangeNamed(suffix)
	case end-start == 6 && suffix == "":
		exchange = exchangeNamed(prefix)
	}
	if exchange == 0 {
		return 0, badSymbol(text)
	}
	return NewSymbol(code, exchange), nil
}

// shenzhenTwins are Shenzhen's codes for indices that Shanghai also publishes.
var shenzhenTwins = map[int]int{399300: 300, 399852: 852, 399903: 903, 399904: 904, 399905: 905, 399906: 906}

// IndexName spells an index's code as 000300.SH, and leaves any other name alone.
// Here a bare 000001 is the Shanghai Composite, not the bank.
func IndexName(text string) string {
	spelt := text
	if len(text) == 6 && strings.HasPrefix(text, "000") {
		spelt += ".SH"
	} else if len(text) == 6 && strings.HasPrefix(text, "399") {
		spelt += ".SZ"
	}
	if len(spelt) < len("sh000300") {
		return text
	}
	symbol, err := ParseSymbol(spelt)
	if err != nil || symbol.IsAShare() {
		return text
	}
	if twin := shenzhenTwins[symbol.Code()]; twin != 0 && symbol.Exchange() == SZ {
		symbol = NewSymbol(twin, SH)
	}
	return symbol.String()
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func exchangeNamed(name string) Exchange {
	return exchangeNames[strings.ToUpper(strings.Trim(name, ".#_-: "))]
}

func badSymbol(text string) error { return fmt.Errorf("%.40q is not a symbol like 600000.SH", text) }
