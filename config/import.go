package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// Import says how users' files are read.
type Import struct {
	// Columns maps, for each dataset, a file's column names to the dataset's.
	Columns map[string]map[string]string `yaml:"columns"`
}

func (i Import) validate() error {
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(i.Columns)) {
		problems = append(problems, columnNames(name, i.Columns[name]))
	}
	return cmp.Or(problems...)
}

func columnNames(name string, columns map[string]string) error {
	schema, err := dataset.Named(name)
	if err != nil {
		return fmt.Errorf("import.columns: %w", err)
	}
	var fields []string
	for _, field := range schema.Fields {
		fields = append(fields, field.Name)
	}
	return listOf("import.columns."+name, slices.Sorted(maps.Values(columns)), fields...)
}
