package tablefile

import (
	"bufio"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// formulaStarts are the characters that make a spreadsheet run a cell, and the quote that guards them.
const formulaStarts = "=+-@\t\r'"

type csvWriter struct {
	out *bufio.Writer
}

// NewCSV returns a writer for tables shaped like the given one. Numbers read back to the same bits.
func NewCSV(w io.Writer, like *dataset.Table) (Writer, error) {
	var header []byte
	for _, column := range like.Columns {
		header = append(appendText(header, column.Name), ',')
	}
	header[len(header)-1] = '\n'
	c := csvWriter{bufio.NewWriter(w)}
	_, err := c.out.Write(header)
	return c, err
}

func (c csvWriter) Write(t *dataset.Table) error {
	columns := t.Formatters()
	var line []byte
	for row := range t.Len() {
		line = line[:0]
		for _, column := range columns {
			if column.Type == dataset.Text {
				line = append(appendText(line, column.Texts[row]), ',')
			} else {
				line = append(column.Append(line, row), ',')
			}
		}
		line[len(line)-1] = '\n'
		if _, err := c.out.Write(line); err != nil {
			return err
		}
	}
	return nil
}

func (c csvWriter) Close() error { return c.out.Flush() }

// appendText quotes a cell where encoding/csv would.
func appendText(line []byte, text string) []byte {
	text = guard(text)
	if first, _ := utf8.DecodeRuneInString(text); !strings.ContainsAny(text, ",\"\r\n") && !unicode.IsSpace(first) && text != `\.` {
		return append(line, text...)
	}
	return append(append(append(line, '"'), strings.ReplaceAll(text, `"`, `""`)...), '"')
}

func guard(text string) string {
	if text != "" && strings.IndexByte(formulaStarts, text[0]) >= 0 {
		return "'" + text
	}
	return text
}

// Unguard removes the quote that keeps a spreadsheet from running a text cell as a formula.
func Unguard(cell string) string {
	if len(cell) > 1 && cell[0] == '\'' && strings.IndexByte(formulaStarts, cell[1]) >= 0 {
		return cell[1:]
	}
	return cell
}
