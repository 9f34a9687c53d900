// Package report describes a result once, and shows it as text for a terminal or as one HTML file that opens offline.
// Every string is shown as text, whoever wrote it. A NaN is an absent value.
package report

// Report is a whole result.
type Report struct {
	Title, Subtitle string
	Figures         []Figure // the few numbers that are read first
	Notes           []string // what a reader must know to trust them
	Sections        []Section
}

// Figure is a headline number.
type Figure struct {
	Name   string
	Value  float64
	Format Format
}

// Section is one subject. A terminal gets its tables and notes, and the page its charts too.
type Section struct {
	Title    string
	Notes    []string
	Tables   []Table
	Charts   []Chart
	PageOnly bool // too long or too fine for a terminal
}

// Table is rows of cells under typed columns.
type Table struct {
	Title   string
	Columns []Column
	Rows    [][]any
}

// Column is a heading, and how the numbers under it are written.
type Column struct {
	Name   string
	Format Format
}

// Col returns a Column.
func Col(name string, format Format) Column { return Column{name, format} }

// NewTable returns a table without rows. The title may be empty.
func NewTable(title string, columns ...Column) Table { return Table{Title: title, Columns: columns} }

// Add appends a row. A float64 or an int takes its column's format, a Figure its own, and anything else is text.
func (t *Table) Add(cells ...any) { t.Rows = append(t.Rows, cells) }
