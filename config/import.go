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
	// Units gives, for each dataset, what a file's values of a column are multiplied by: 100 for a volume in lots.
	Units map[string]map[string]float64 `yaml:"units"`
}

func (i Import) validate() error {
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(i.Columns)) {
		problems = append(problems, columnNames("import.columns", name, slices.Sorted(maps.Values(i.Columns[name])), false))
	}
	for _, name := range slices.Sorted(maps.Keys(i.Units)) {
		columns := slices.Sorted(maps.Keys(i.Units[name]))
		problems = append(problems, columnNames("import.units", name, columns, true))
		for _, column := range columns {
			if unit := i.Units[name][column]; !(unit >= 1e-4 && unit <= 1e8) {
				problems = append(problems, fmt.Errorf("import.units.%s.%s is %v; give a factor from 0.0001 to 100000000", name, column, unit))
			}
		}
	}
	return cmp.Or(problems...)
}

func columnNames(setting, name string, columns []string, onlyNumbers bool) error {
	schema, err := dataset.Named(name)
	if err != nil {
		return fmt.Errorf("%s: %w", setting, err)
	}
	var fields []string
	for _, field := range slices.Concat(schema.Fields, schema.Aids()) {
		if !onlyNumbers || field.Type == dataset.Number {
			fields = append(fields, field.Name)
		}
	}
	return listOf(setting+"."+name, columns, fields...)
}
