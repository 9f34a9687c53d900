package dataset

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/dailyalpha/dailyalpha/market"
)

var (
	absentSpellings = map[string]bool{
		"": true, "nan": true, "null": true, "none": true, "na": true, "n/a": true, "#n/a": true, "nat": true,
		"<na>": true, "-": true, "--": true, `\n`: true, "—": true, "——": true, "---": true, "n.a.": true, "nil": true,
	}
	flagSpellings = map[string]int64{
		"1": 1, "1.0": 1, "true": 1, "t": 1, "yes": 1, "y": 1, "是": 1,
		"0": 0, "0.0": 0, "false": 0, "f": 0, "no": 0, "n": 0, "否": 0,
	}
	optionKinds = map[string]string{"c": "call", "call": "call", "认购": "call", "p": "put", "put": "put", "认沽": "put"}
)

// maxRemembered bounds a Parser's memory of dates: thirty years of days, or a month of minutes.
const maxRemembered = 8192

// Parser appends values, given as text, to one column. Every format's text goes through it.
type Parser struct {
	*Column
	dates map[string]int64 // trying layouts is slow, and dates repeat
	// Symbols, names and flags come in long runs, so the last one read is kept.
	last     []byte
	lastInt  int64
	lastText string
}

// NewParser returns a parser that fills the column.
func NewParser(column *Column) *Parser { return &Parser{Column: column} }

// Parse appends one value, and keeps no reference to text. What it cannot read it appends as absent, and says why.
func (p *Parser) Parse(text string) *Refusal {
	if len(text) > 2*MaxTextBytes { // before any work on it: an Arrow dictionary can repeat a huge value for nothing
		p.PadTo(p.Len() + 1)
		return Refuse(TooLarge, "%s is longer than %d bytes", p.Name, MaxTextBytes)
	}
	text = strings.TrimSpace(text)
	refusal := p.appendParsed(text)
	if refusal == nil {
		return nil
	}
	p.PadTo(p.Len() + 1)
	if absentSpellings[strings.ToLower(text)] {
		return nil
	}
	return refusal
}

// unreadable stands for any refusal of empty text, which is common and not worth describing.
var unreadable = &Refusal{}

func (p *Parser) appendParsed(text string) *Refusal {
	if text == "" {
		return unreadable
	}
	switch repeated := text == string(p.last); p.Type {
	case Number:
		value, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return Refuse(BadValue, "%s %.40q is not a number", p.Name, text)
		}
		p.Numbers = append(p.Numbers, Canonical(value))
	case Text:
		if !repeated {
			p.last, p.lastText = append(p.last[:0], text...), strings.Clone(p.spelling(text))
		}
		p.Texts = append(p.Texts, p.lastText)
	default:
		if !repeated {
			value, refusal := p.parseInt(text)
			if refusal != nil {
				return refusal
			}
			p.last, p.lastInt = append(p.last[:0], text...), value
		}
		p.Ints = append(p.Ints, p.lastInt)
	}
	return nil
}

// spelling returns the one way in which a column spells a text that vendors spell in several.
func (p *Parser) spelling(text string) string {
	switch p.Name {
	case "kind":
		return cmp.Or(optionKinds[strings.ToLower(text)], text)
	case "index", "series":
		return market.IndexName(text)
	case "industry":
		if absentSpellings[strings.ToLower(text)] {
			return ""
		}
	}
	return text
}

// Canonical returns the one NaN and the one zero that tables hold, so that equal data has equal bits.
func Canonical(value float64) float64 {
	switch {
	case math.IsNaN(value):
		return math.NaN()
	case value == 0:
		return 0
	}
	return value
}

func (p *Parser) parseInt(text string) (int64, *Refusal) {
	switch p.Type {
	case Symbol:
		symbol, err := market.ParseSymbol(text)
		if err != nil {
			return 0, Refuse(BadSymbol, "%v", err)
		}
		return int64(symbol), nil
	case Flag:
		flag, known := flagSpellings[strings.ToLower(text)]
		if !known {
			return 0, Refuse(BadValue, "%s %.40q is neither true nor false", p.Name, text)
		}
		return flag, nil
	case Integer:
		value, err := strconv.ParseInt(strings.TrimSuffix(text, ".0"), 10, 64)
		if err != nil || value == Null {
			return 0, Refuse(BadValue, "%s %.40q is not a whole number", p.Name, text)
		}
		return value, nil
	}
	return p.parseDate(text)
}

func (p *Parser) parseDate(text string) (int64, *Refusal) {
	if day, plain := market.PlainDate(text); plain && p.Type == Date {
		return int64(day), nil
	}
	if value, seen := p.dates[text]; seen {
		return value, nil
	}
	t, err := market.ParseTime(text)
	if err != nil {
		return 0, Refuse(BadDate, "%s %v", p.Name, err)
	}
	value := t.Unix()
	if p.Type == Date {
		value = int64(market.DateOf(t))
	}
	if p.dates == nil || len(p.dates) == maxRemembered {
		p.dates = map[string]int64{}
	}
	p.dates[strings.Clone(text)] = value
	return value, nil
}
