// Package ingest turns users' files and a feed's messages into checked tables, and says why it refused the rest.
package ingest

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// maxColumns limits the columns of a file or a message.
const maxColumns = 1024

var separatorsInNames = strings.NewReplacer("_", "", " ", "", "-", "", "\u00a0", "", "\u200b", "", "\ufeff", "", "（", "(", "）", ")")

// fold makes Pre Close, preClose and PRE_CLOSE one name.
func fold(name string) string {
	return separatorsInNames.Replace(strings.ToLower(strings.TrimSpace(name)))
}

// Names maps a user's own column names to a dataset's.
type Names map[string]string

// binding says which of a table's columns each of a source's columns fills; "" is none.
type binding []string

type missingColumns struct {
	dataset         string
	missing, header []string
}

func (e *missingColumns) Error() string {
	return fmt.Sprintf("%s needs a column for %s, and the columns are %.300q; rename one, or map it under import.columns in the settings",
		e.dataset, strings.Join(e.missing, ", "), strings.Join(e.header, ", "))
}

// refuseColumns turns an error of bind into the refusal of a message.
func refuseColumns(err error) *dataset.Refusal {
	if lacking, ok := errors.AsType[*missingColumns](err); ok {
		return dataset.Refuse(dataset.MissingValue, "%s is missing", strings.Join(lacking.missing, ", "))
	}
	return dataset.Refuse(dataset.Malformed, "%v", err)
}

// matcher gives a header's columns to fields, each to one at most.
type matcher struct {
	header, folded []string
	bound          binding
	problem        error
}

func newMatcher(header []string) (*matcher, error) {
	if len(header) > maxColumns {
		return nil, fmt.Errorf("there are %d columns, and the limit is %d", len(header), maxColumns)
	}
	m := &matcher{header: header, folded: make([]string, len(header)), bound: make(binding, len(header))}
	for i, name := range header {
		m.folded[i] = fold(name)
	}
	return m, nil
}

// match binds a field to the first of some names that a free column has.
func (m *matcher) match(field string, names ...string) {
	for _, name := range names {
		name = fold(name)
		if i := slices.Index(m.folded, name); i >= 0 && m.bound[i] == "" {
			m.bound[i] = field
			if name != unnamed && slices.Contains(m.folded[i+1:], name) {
				m.problem = fmt.Errorf("two columns are called %q; remove one", m.header[i])
			}
			return
		}
	}
}

// finish says what keeps the columns from filling a dataset, given the fields that come from elsewhere.
func (m *matcher) finish(schema *dataset.Schema, supplied ...string) error {
	var missing []string
	for _, field := range schema.Fields {
		if !field.Optional && !m.bound.has(field.Name) && !slices.Contains(supplied, field.Name) {
			missing = append(missing, field.Name)
		}
	}
	if len(missing) > 0 {
		return &missingColumns{schema.Name, missing, m.header}
	}
	if schema.Open && m.problem == nil {
		return m.bound.keepTheRest(m.header)
	}
	return m.problem
}

// doubtLots refuses a volume whose name leaves its unit open, unless there is an amount to check it by.
func (m *matcher) doubtLots() {
	if i := slices.Index(m.bound, "volume"); i >= 0 && slices.Contains(lotNames, m.folded[i]) && !m.bound.has("amount") {
		m.problem = fmt.Errorf("%q may be in lots or in shares, and there is no amount to tell by; give shares and call the column volume", m.header[i])
	}
}

// bind matches a message's keys to a schema.
func bind(schema *dataset.Schema, header []string) (binding, error) {
	m, err := newMatcher(header)
	if err != nil {
		return nil, err
	}
	for _, field := range schema.Fields {
		m.match(field.Name, append([]string{field.Name}, usualNames[field.Name]...)...)
	}
	m.doubtLots()
	return m.bound, m.finish(schema)
}

func isRowIndex(name string) bool {
	name = strings.ToLower(strings.TrimSpace(name))
	return name == "" || strings.HasPrefix(name, "unnamed: ") || strings.HasPrefix(name, "__index_level_")
}

// keepTheRest binds the further columns of an open dataset under their own names, in lower case.
func (b binding) keepTheRest(header []string) error {
	for i, name := range header {
		if b[i] != "" || isRowIndex(name) {
			continue
		}
		if name = strings.ToLower(strings.TrimSpace(name)); b.has(name) {
			return fmt.Errorf("two columns are called %q; remove one", name)
		}
		if len(name) > dataset.MaxTextBytes {
			return fmt.Errorf("the name of column %d is longer than %d bytes", i+1, dataset.MaxTextBytes)
		}
		b[i] = name
	}
	return nil
}

func (b binding) has(field string) bool { return slices.Contains(b, field) }

func (b binding) count() int {
	return len(slices.DeleteFunc(slices.Clone(b), func(name string) bool { return name == "" }))
}
