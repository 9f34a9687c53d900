package ingest

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/store/tablefile"
)

const (
	maxLineBytes  = 1 << 20
	maxTitleLines = 20
	chunkRows     = 1 << 17
)

var separators = []rune{',', ';', '\t', '|'}

// csvLayout is how a file's lines are taken apart.
type csvLayout struct {
	separator rune
	header    []string
	bound     binding
}

// csvLine is a line with its number in the file.
type csvLine struct {
	number int
	text   string
}

// readCSV takes one record from each line, so that a stray quote costs one record and not the rest of the file.
func (f FileReader) readCSV(file io.Reader, each func(Chunk) error) error {
	scanner := bufio.NewScanner(transform.NewReader(file, unicode.BOMOverride(encoding.Nop.NewDecoder())))
	scanner.Buffer(make([]byte, 1<<16), maxLineBytes)
	scanner.Split(scanLines)
	number := 0
	read := func(most int) (lines []csvLine, err error) {
		for len(lines) < most && scanner.Scan() {
			number++
			if text := scanner.Text(); strings.Trim(text, " \t,;|\"\x1a") != "" {
				lines = append(lines, csvLine{number, text})
			}
		}
		if errors.Is(scanner.Err(), bufio.ErrTooLong) {
			return nil, fmt.Errorf("line %d is longer than the limit of %d bytes", number+1, maxLineBytes)
		}
		return lines, scanner.Err()
	}
	lines, err := read(chunkRows)
	if err != nil {
		return err
	}
	layout, lines, err := f.findHeader(lines)
	if err != nil {
		return err
	}
	style := layout.numberStyle(f.Schema, lines)
	for err == nil && len(lines) > 0 {
		if err = each(f.parseLines(layout, style, lines)); err == nil {
			lines, err = read(chunkRows)
		}
	}
	return err
}

// scanLines splits at \n, \r\n or a lone \r.
func scanLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	advance, line, err = bufio.ScanLines(data, atEOF)
	searched := line
	if advance == 0 {
		searched = data[:max(0, len(data)-1)] // a \n may yet follow the last byte
	}
	if i := slices.Index(searched, '\r'); i >= 0 {
		return i + 1, data[:i], nil
	}
	return advance, line, err
}

// findHeader looks for the line and the separator that name the dataset's columns, and returns the lines below.
func (f FileReader) findHeader(lines []csvLine) (csvLayout, []csvLine, error) {
	problem, best := errors.New("the file is empty"), -1
	for i, line := range lines[:min(len(lines), maxTitleLines)] {
		for _, separator := range separators {
			header, _ := splitLine(line.text, separator, nil)
			for j := range header {
				header[j] = tablefile.Unguard(header[j])
			}
			bound, err := bind(f.Schema, header, f.Names)
			if err == nil && utf8.ValidString(line.text) {
				return csvLayout{separator, header, bound}, lines[i+1:], nil
			}
			if len(header) > maxColumns {
				return csvLayout{}, nil, err
			}
			if matched := bound.count(); matched > best {
				problem, best = err, matched
				if !utf8.ValidString(line.text) || strings.ContainsRune(line.text, 0) {
					problem = errors.New("this is not UTF-8 text; save it as CSV in UTF-8")
				}
			}
		}
	}
	return csvLayout{}, nil, problem
}

func splitLine(text string, separator rune, cells []string) ([]string, error) {
	if !strings.Contains(text, `"`) {
		return slices.AppendSeq(cells[:0], strings.SplitSeq(text, string(separator))), nil
	}
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.TrimLeadingSpace = separator, separator != '\t'
	cells, err := reader.Read()
	if problem, ok := errors.AsType[*csv.ParseError](err); ok {
		return nil, problem.Err
	}
	return cells, err
}

// split returns a line's cells, one for each column of the header.
func (l csvLayout) split(text string, cells []string) ([]string, *dataset.Refusal) {
	cells, err := splitLine(text, l.separator, cells)
	if err != nil {
		return cells, dataset.Refuse(dataset.Malformed, "%v", err)
	}
	// A separator at the end of the lines, or of the header alone, adds nothing.
	for len(cells) > len(l.header) && strings.TrimSpace(cells[len(cells)-1]) == "" {
		cells = cells[:len(cells)-1]
	}
	for len(cells) < len(l.header) && strings.TrimSpace(l.header[len(cells)]) == "" {
		cells = append(cells, "")
	}
	if len(cells) != len(l.header) {
		return cells, dataset.Refuse(dataset.Malformed, "the line has %d cells and the header %d", len(cells), len(l.header))
	}
	return cells, nil
}

func (f FileReader) parseLines(layout csvLayout, style numberStyle, lines []csvLine) Chunk {
	read := newRows(f.Schema, len(lines))
	parsers := read.parsersFor(layout.bound)
	var cells []string
	for _, line := range lines {
		var refusal *dataset.Refusal
		if cells, refusal = layout.split(line.text, cells); refusal != nil {
			read.addRefused(refusal)
			continue
		}
		for i, parser := range parsers {
			if parser == nil {
				continue
			}
			cell := cells[i]
			switch parser.Type {
			case dataset.Number, dataset.Integer:
				cell, refusal = style.plain(parser.Name, cell)
				read.refuse(read.count, refusal)
			case dataset.Text:
				cell = tablefile.Unguard(cell)
			case dataset.Symbol: // the formula that keeps a code's zeros in a spreadsheet
				cell = strings.Trim(cell, `="`)
			}
			read.refuse(read.count, parser.Parse(cell))
		}
		read.count++
	}
	table, refusals := read.check(f.Today)
	for i := range refusals {
		refusals[i].Row = lines[refusals[i].Row].number
	}
	return Chunk{table, refusals, layout.bound.ignored(layout.header)}
}
