package ingest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// standsInFor names the field that an aid gives. An aid is not read if the file has that field, or an earlier aid for it.
var standsInFor = map[string]string{
	"change": "pre_close", "pct_change": "pre_close", "adj_factor": "pre_close",
	"float_cap": "float_shares", "turnover": "float_shares", "total_cap": "total_shares", "name": "st",
}

// plan is how a file's columns fill a dataset.
type plan struct {
	*matcher
	layout *layout
	units  []float64     // of each column
	symbol market.Symbol // that the file is named after, if any
}

// plan reads a header. With an error it still returns what it matched, unless there are too many columns.
func (f FileReader) plan(header []string, symbol market.Symbol) (*plan, error) {
	m, err := newMatcher(header)
	if err != nil {
		return nil, err
	}
	p := &plan{matcher: m, layout: layoutOf(m.folded), units: make([]float64, len(header)), symbol: symbol}
	for _, theirs := range slices.Sorted(maps.Keys(f.Names)) {
		if ours := f.Names[theirs]; !m.bound.has(ours) {
			m.match(ours, theirs)
		}
	}
	mapped := slices.Clone(m.bound)
	for i, name := range header {
		if m.folded[i], p.units[i] = splitUnit(m.folded[i]); isRowIndex(name) {
			m.folded[i] = unnamed
		}
	}
	for _, field := range f.Schema.Fields {
		p.matchAnyName(field.Name, usualNames[field.Name])
	}
	supplied := p.matchAids(f.Schema)
	if symbol != 0 {
		supplied = append(supplied, "symbol")
	}
	for i, field := range m.bound {
		if field == "" { // an open dataset keeps such a column as it is
			p.units[i] = one
			continue
		}
		p.units[i] = cmp.Or(f.Units[field], p.units[i], p.layout.unitOf(m.folded[i], field))
		if field == "volume" && p.units[i] == 0 && mapped[i] == "" {
			m.doubtLots()
		}
		if p.units[i] == 0 && field == "pct_change" {
			p.units[i] = percent
		}
		p.units[i] = cmp.Or(p.units[i], one)
	}
	err = m.finish(f.Schema, supplied...)
	if err == nil && f.Schema.Aids() != nil && p.layout.adjusts && !mapped.has("amount") && !m.bound.has("applied_factor") && !m.bound.has("adj_factor") {
		err = errors.New("JoinQuant adjusts prices unless told not to, and there is no factor column to show it; " +
			"export with fq=None and the field factor, or call the column money amount if these prices are as traded")
	}
	return p, err
}

func (p *plan) matchAnyName(field string, usual []string) {
	if p.bound.has(field) {
		return
	}
	names := append([]string{field}, usual...)
	for _, column := range p.layout.columns {
		if column.field == field {
			names = append(names, column.name)
		}
	}
	p.match(field, names...)
}

// matchAids returns the fields that aids supply.
func (p *plan) matchAids(schema *dataset.Schema) (supplied []string) {
	for _, aid := range schema.Aids() {
		field := standsInFor[aid.Name]
		if field != "" && (p.bound.has(field) || slices.Contains(supplied, field)) {
			continue
		}
		switch aid.Name {
		case "name", "turnover", "float_cap", "total_cap":
			// Wind gives every day the latest name, and turnover may be an amount. Only a layout or the user can say.
			for _, column := range p.layout.columns {
				if column.field == aid.Name && !p.bound.has(aid.Name) {
					p.match(aid.Name, column.name)
				}
			}
		default:
			p.matchAnyName(aid.Name, usualNames[aid.Name])
		}
		if field != "" && p.bound.has(aid.Name) {
			supplied = append(supplied, field)
		}
	}
	return supplied
}

// unitOf returns 0 if the layout does not have the column.
func (l *layout) unitOf(folded, field string) float64 {
	for _, column := range l.columns {
		if column.field == field && fold(column.name) == folded {
			return column.unit
		}
	}
	return 0
}

// describe says where each field comes from, and lists the columns that fill none.
func (p *plan) describe(schema *dataset.Schema) (columns, ignored []string) {
	if p.symbol != 0 && !p.bound.has("symbol") && slices.ContainsFunc(schema.Fields, func(f dataset.Field) bool { return f.Name == "symbol" }) {
		columns = append(columns, "symbol from the file's name")
	}
	for i, field := range p.bound {
		name := strings.TrimSpace(p.header[i])
		text := field
		if name != field || p.units[i] != one {
			text = fmt.Sprintf("%s = %.40q", field, name)
		}
		if p.units[i] != one {
			text += " × " + strconv.FormatFloat(p.units[i], 'f', -1, 64)
		}
		if gives := standsInFor[field]; gives != "" && schema == dataset.DailyBars {
			text = gives + " from " + text
		}
		if field != "" {
			columns = append(columns, text)
		} else if !isRowIndex(name) {
			ignored = append(ignored, name)
		}
	}
	return columns, ignored
}
