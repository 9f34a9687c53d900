package ingest

import (
	"regexp"
	"strings"

	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// numberStyle is which mark a file uses for decimals. The other one may then group thousands.
type numberStyle int

const (
	decimalPoint numberStyle = iota
	decimalComma
	undecided // every number so far could be read either way
)

var (
	spaces        = strings.NewReplacer(" ", "", "\u00a0", "", "\u202f", "", "'", "")
	pointNumber   = regexp.MustCompile(`^[-+]?([1-9]\d{0,2}(,\d{3})+|\d*)(\.\d*)?([eE][-+]?\d+)?$`)
	commaNumber   = regexp.MustCompile(`^[-+]?([1-9]\d{0,2}(\.\d{3})+|\d*)(,\d*)?([eE][-+]?\d+)?$`)
	spacedNumber  = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([ '\x{a0}\x{202f}]\d{3})+([.,]\d*)?$`)
	eitherWay     = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}[.,]\d{3}$`)
	commaAsPoint  = strings.NewReplacer(".", "", ",", ".")
	withoutCommas = strings.NewReplacer(",", "")
)

// numberStyle goes by the majority of the first numbers that can be read only one way.
func (c *csvFile) numberStyle() numberStyle {
	const enough, mostLines = 50, 5000
	if c.separator == ',' && !strings.Contains(c.text, `"`) { // no cell can hold a comma
		return decimalPoint
	}
	like := dataset.NewTable(c.Schema)
	points, commas, lines := 0, 0, 0
	for line := range strings.Lines(c.text) {
		if lines++; lines > mostLines || points+commas >= enough {
			break
		}
		cells, refusal := c.split(strings.TrimRight(line, "\r\n"))
		for j := 0; refusal == nil && j < len(cells); j++ {
			if field := c.plan.bound[j]; field == "" || like.Extend(field).Type != dataset.Number || !strings.ContainsAny(cells[j], ".,") {
				continue
			}
			cell := spaces.Replace(cells[j])
			if point, comma := pointNumber.MatchString(cell), commaNumber.MatchString(cell); point && !comma {
				points++
			} else if comma && !point {
				commas++
			}
		}
	}
	switch {
	case commas > points:
		return decimalComma
	case points > 0 || c.separator == ',':
		return decimalPoint
	}
	return undecided
}

// plain rewrites a number with a decimal point and no grouping. Text that is no number is left for the parser.
func (s numberStyle) plain(column, cell string) (string, *dataset.Refusal) {
	if s == decimalPoint && !hasGrouping(cell) {
		return cell, nil
	}
	if cell = strings.TrimSpace(cell); spacedNumber.MatchString(cell) {
		cell = spaces.Replace(cell)
	}
	switch {
	case s == undecided && eitherWay.MatchString(cell):
		return "", dataset.Refuse(dataset.BadValue, "%s %q could have decimals or thousands; write numbers as 1234.5", column, cell)
	case s == decimalComma && commaNumber.MatchString(cell):
		return commaAsPoint.Replace(cell), nil
	case s == decimalComma && pointNumber.MatchString(cell):
		return "", dataset.Refuse(dataset.BadValue, "%s %q has a decimal point, but the file's other numbers have commas", column, cell)
	case pointNumber.MatchString(cell):
		return withoutCommas.Replace(cell), nil
	}
	return cell, nil
}

func hasGrouping(cell string) bool {
	for i := range len(cell) {
		if c := cell[i]; c == ',' || c == ' ' || c == '\'' || c >= 0x80 {
			return true
		}
	}
	return false
}
