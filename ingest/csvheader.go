package ingest

import (
	"encoding/csv"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dailyalpha/dailyalpha/store/tablefile"
)

const maxTitleLines = 20

var (
	separators    = []byte{',', ';', '\t', '|'}
	adjustedTitle = regexp.MustCompile(`[前后]复权`)
)

// findHeader looks for the line and the separator that name the dataset's columns, and leaves the lines below.
func (c *csvFile) findHeader() error {
	var best *plan
	var bestLine string
	problem, titles := errors.New("the file is empty"), ""
	for tried := 0; tried < maxTitleLines && problem != nil && c.text != ""; {
		line, err := c.nextLine()
		if err != nil {
			return err
		}
		if isBlank(line) {
			continue
		}
		tried++
		line = strings.Clone(line)
		for _, separator := range separators {
			if separator != ',' && strings.IndexByte(line, separator) < 0 {
				continue
			}
			header, _ := splitLine(line, separator, nil)
			for i := range header {
				header[i] = tablefile.Unguard(header[i])
			}
			p, err := c.FileReader.plan(header, c.symbol)
			if p == nil {
				return err
			}
			if err == nil || best == nil || p.bound.count() > best.bound.count() {
				best, bestLine, problem, c.separator, c.title = p, line, err, separator, titles
			}
			if err == nil {
				break
			}
		}
		titles += line
	}
	switch {
	case strings.HasPrefix(bestLine, "PK\x03\x04"), strings.HasPrefix(bestLine, "\xd0\xcf\x11\xe0"):
		return errors.New("this is a workbook or a zip archive; save it as CSV, or unpack it")
	case !isText(bestLine), problem != nil && !isText(titles):
		return errEncoding
	}
	c.header, problem = bestLine, c.start(best, problem)
	if mark := adjustedTitle.FindString(c.title); mark != "" && c.Schema.Aids() != nil {
		return c.adjusted(fmt.Sprintf("the title says %s", mark))
	}
	return problem
}

// isText says false of what the wrong encoding makes of it.
func isText(text string) bool {
	return !strings.ContainsRune(text, utf8.RuneError) && !strings.ContainsRune(text, 0)
}

func isBlank(line string) bool { return strings.Trim(line, " \t,;|\"\x1a\u00a0") == "" }

// followRecords adapts to the first records: TongDaXin puts tabs in the header and commas below it,
// and gives a minute's date and clock in two columns.
func (c *csvFile) followRecords() {
	var first string
	for first = range strings.Lines(c.text) {
		if !isBlank(strings.TrimSpace(first)) {
			break
		}
	}
	if strings.IndexByte(first, c.separator) < 0 && strings.Count(first, ",") == len(c.plan.header)-1 {
		c.separator = ','
	}
	cells, _ := splitLine(strings.TrimRight(first, "\r\n"), c.separator, nil)
	day := slices.IndexFunc(c.plan.folded, func(name string) bool { return name == "date" || name == "日期" || name == "tradedate" })
	clock := slices.Index(c.plan.bound, "time")
	if clock >= 0 && day >= 0 && day != clock && clock < len(cells) && len(strings.TrimSpace(cells[clock])) <= len("15:04:05") {
		c.day, c.clock = day, clock
		c.Ignored = slices.DeleteFunc(c.Ignored, func(name string) bool { return name == strings.TrimSpace(c.plan.header[day]) })
		c.Columns = append(c.Columns, fmt.Sprintf("its date from %q", strings.TrimSpace(c.plan.header[day])))
	}
	c.style = c.numberStyle()
}

func splitLine(text string, separator byte, cells []string) ([]string, error) {
	if !strings.Contains(text, `"`) {
		return slices.AppendSeq(cells[:0], strings.SplitSeq(text, string(separator))), nil
	}
	if strings.Contains(text, `="`) {
		text = spreadsheetText.ReplaceAllString(text, "$1$2")
	}
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.TrimLeadingSpace = rune(separator), separator != '\t'
	cells, err := reader.Read()
	if problem, ok := errors.AsType[*csv.ParseError](err); ok {
		return nil, problem.Err
	}
	return cells, err
}

// spreadsheetText is ="000001", the formula that keeps a code's zeros in a spreadsheet.
var spreadsheetText = regexp.MustCompile(`(^|[,;\t|])="([\w.]*)"`)
