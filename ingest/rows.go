package ingest

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// rows is a table being filled from one source, with the rows that could not be read.
type rows struct {
	table      *dataset.Table
	parsers    map[string]*dataset.Parser
	unreadable map[int]*dataset.Refusal
	count      int
}

func newRows(schema *dataset.Schema, expected int) *rows {
	table := dataset.NewTable(schema)
	for _, column := range table.Columns {
		column.Reserve(expected)
	}
	return &rows{table: table, parsers: map[string]*dataset.Parser{}, unreadable: map[int]*dataset.Refusal{}}
}

// parsersFor returns a parser for each bound column, and nil for the others.
func (r *rows) parsersFor(bound binding) []*dataset.Parser {
	parsers := make([]*dataset.Parser, len(bound))
	for i, name := range bound {
		if name == "" {
			continue
		}
		if r.parsers[name] == nil {
			r.parsers[name] = dataset.NewParser(r.table.Extend(name))
		}
		parsers[i] = r.parsers[name]
		parsers[i].PadTo(r.count)
	}
	return parsers
}

// refuse keeps the first reason given for a row.
func (r *rows) refuse(row int, refusal *dataset.Refusal) {
	if refusal != nil && r.unreadable[row] == nil {
		r.unreadable[row] = refusal
	}
}

// addRefused stands for a line or message that gave no record at all.
func (r *rows) addRefused(refusal *dataset.Refusal) {
	r.refuse(r.count, refusal)
	r.count++
	r.table.PadTo(r.count)
}

// truncate takes back all rows from the n-th on.
func (r *rows) truncate(n int) {
	for _, column := range r.table.Columns {
		column.Truncate(n)
	}
	for row := n; row <= r.count; row++ {
		delete(r.unreadable, row)
	}
	r.count = n
}

func (r *rows) addArrow(batch arrow.RecordBatch, bound binding) {
	parsers := r.parsersFor(bound)
	r.count += int(batch.NumRows())
	for i, parser := range parsers {
		if parser != nil {
			parser.ParseArrow(array.NewSlice(batch.Column(i), 0, batch.NumRows()), r.refuse)
		}
	}
}

func (r *rows) check(today market.Date) (*dataset.Table, []dataset.Refusal) {
	r.table.PadTo(r.count)
	return r.table.Check(r.unreadable, today)
}

func arrowHeader(schema *arrow.Schema) []string {
	header := make([]string, schema.NumFields())
	for i := range header {
		header[i] = schema.Field(i).Name
	}
	return header
}
