package ingest

import (
	"strings"

	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// addPlain reads the usual line in one pass. It gives up, leaving values behind, at anything amiss.
func (c *csvFile) addPlain(line string) bool {
	separator, last := c.separator, len(c.parsers)-1
	for i, parser := range c.parsers {
		end := 0
		if parser != nil && parser.Type == dataset.Number {
			if value, length := dataset.ScanDecimal(line); length > 0 && (length == len(line) || line[length] == separator) {
				parser.Numbers, end = append(parser.Numbers, value), length
			}
		}
		if end == 0 {
			var cell string
			if cell, end = plainCell(line, separator); end < 0 {
				return false
			}
			if parser != nil && (parser.Type == dataset.Text && !isText(cell) || c.parse(parser, cell) != nil) {
				return false
			}
		}
		if end == len(line) {
			return i == last
		}
		line = line[end+1:]
	}
	return line == ""
}

// plainCell returns a line's first cell and where it ends, or −1 if it has quotes other than a pair around it.
func plainCell(line string, separator byte) (cell string, end int) {
	if strings.HasPrefix(line, `"`) {
		if end = strings.IndexByte(line[1:], '"') + 2; end == 1 || end < len(line) && line[end] != separator {
			return "", -1
		}
		return line[1 : end-1], end
	}
	for ; end < len(line) && line[end] != separator; end++ {
		if line[end] == '"' {
			return "", -1
		}
	}
	return line[:end], end
}
