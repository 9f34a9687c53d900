// Package sets finds feature sets by name.
package sets

import (
	"fmt"
	"strings"

	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/window30"
)

// All lists the feature sets.
var All = []features.Set{window30.Set{}}

// Named returns the feature set of that name.
func Named(name string) (features.Set, error) {
	var names []string
	for _, set := range All {
		if set.Describe().Name == name {
			return set, nil
		}
		names = append(names, set.Describe().Name)
	}
	return nil, fmt.Errorf("there is no feature set %q; the sets are %s", name, strings.Join(names, ", "))
}
