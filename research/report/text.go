package report

import (
	"io"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// WriteText writes the figures, tables and notes for a terminal.
func (r Report) WriteText(w io.Writer) error {
	var out strings.Builder
	line := func(text string) { out.WriteString(printable(text) + "\n") }
	line(r.Title)
	if r.Subtitle != "" {
		line(r.Subtitle)
	}
	if len(r.Figures) > 0 {
		var lines [][]cell
		for _, figure := range r.Figures {
			lines = append(lines, []cell{{Text: figure.Name}, {figure.Written(), true}})
		}
		line("")
		align(&out, lines)
	}
	for _, section := range r.Sections {
		if section.PageOnly || len(section.Tables) == 0 && (len(section.Charts) > 0 || len(section.Notes) == 0) {
			continue
		}
		line("")
		line(section.Title)
		for i, table := range section.Tables {
			if i > 0 {
				line("")
			}
			if table.Title != "" {
				line("  " + table.Title)
			}
			align(&out, table.cells())
		}
		for _, note := range section.Notes {
			line("  " + note)
		}
	}
	if len(r.Notes) > 0 {
		line("")
	}
	for _, note := range r.Notes {
		line("note: " + note)
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// align pads by the columns that text takes on a screen, which tabwriter does not know for Chinese.
func align(out *strings.Builder, lines [][]cell) {
	widths := make([]int, len(lines[0]))
	for _, cells := range lines {
		for c := range cells {
			cells[c].Text = printable(cells[c].Text)
			widths[c] = max(widths[c], screenWidth(cells[c].Text))
		}
	}
	for _, cells := range lines {
		var line string
		for c, cell := range cells {
			if padding := strings.Repeat(" ", widths[c]-screenWidth(cell.Text)); cell.Numeric {
				line += "  " + padding + cell.Text
			} else {
				line += "  " + cell.Text + padding
			}
		}
		out.WriteString(strings.TrimRight(line, " ") + "\n")
	}
}

func screenWidth(text string) (columns int) {
	for _, r := range text {
		columns++
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			columns++
		}
	}
	return columns
}

// printable keeps a user's name from moving the cursor or recolouring the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
