package ingest

import (
	"strings"

	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// addPlain reads the usual message in one pass: a flat object without escapes that has a known shape's keys in order.
// It gives up, leaving values behind, at anything else.
func (s *jsonShape) addPlain(text string, row int) bool {
	opening := byte('{')
	for i, key := range s.quoted {
		var found bool
		if text, found = cutMark(text, opening); !found || !strings.HasPrefix(text, key) {
			return false
		}
		if text, found = cutMark(text[len(key):], ':'); !found {
			return false
		}
		parser, end := s.parsers[i], 0
		if opening = ','; parser != nil {
			parser.PadTo(row)
			if parser.Type == dataset.Number {
				var value float64
				if value, end = dataset.ScanDecimal(text); end > 0 {
					parser.Numbers = append(parser.Numbers, value)
				}
			}
		}
		if end == 0 {
			var value string
			if value, end = plainValue(text); end == 0 || parser != nil && parser.Parse(value) != nil {
				return false
			}
		}
		text = text[end:]
	}
	text, closed := cutMark(text, '}')
	return closed && text == "" && opening == ','
}

// cutMark removes a leading mark and the white space after it.
func cutMark(text string, mark byte) (rest string, found bool) {
	if text == "" || text[0] != mark {
		return text, false
	}
	for text = text[1:]; text != "" && (text[0] == ' ' || text[0] == '\n'); {
		text = text[1:]
	}
	return text, true
}

// plainValue returns the string without escapes, decimal or word that text starts with, and where it ends; or else 0.
func plainValue(text string) (value string, end int) {
	if strings.HasPrefix(text, `"`) {
		for end = 1; end < len(text) && text[end] != '\\'; end++ {
			if text[end] == '"' {
				return text[1:end], end + 1
			}
		}
		return "", 0
	}
	for _, word := range [...]string{"true", "false"} {
		if strings.HasPrefix(text, word) {
			return word, len(word)
		}
	}
	if strings.HasPrefix(text, "null") {
		return "", len("null")
	}
	unsigned := strings.TrimPrefix(text, "-")
	if _, end = dataset.ScanDecimal(unsigned); end > 0 {
		end += len(text) - len(unsigned)
	}
	return text[:end], end
}
