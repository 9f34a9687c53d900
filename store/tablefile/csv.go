package tablefile

import (
	"encoding/csv"
	"io"
	"strings"

	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// formulaStarts are the characters that make a spreadsheet run a cell, and the quote that guards them.
const formulaStarts = "=+-@\t\r'"

type csvWriter struct{ file *csv.Writer }

// NewCSV returns a writer for tables shaped like the given one. Numbers read back to the same bits.
func NewCSV(w io.Writer, like *dataset.Table) (Writer, error) {
	header := make([]string, len(like.Columns))
	for i, column := range like.Columns {
		header[i] = guard(column.Name)
	}
	writer := csv.NewWriter(w)
	return csvWriter{writer}, writer.Write(header)
}

func (c csvWriter) Write(t *dataset.Table) error {
	cells := make([]string, len(t.Columns))
	for row := range t.Len() {
		for i, column := range t.Columns {
			if cells[i] = column.Format(row); column.Type == dataset.Text {
				cells[i] = guard(cells[i])
			}
		}
		if err := c.file.Write(cells); err != nil {
			return err
		}
	}
	return nil
}

func (c csvWriter) Close() error {
	c.file.Flush()
	return c.file.Error()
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
