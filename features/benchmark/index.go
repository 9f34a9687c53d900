// Package benchmark says which stocks an index held on a day, and with what weights, from what was known on that day.
package benchmark

import (
	"cmp"
	"slices"
	"strings"
)

// Index is a stock index.
type Index struct {
	// Name is what a user calls it, and Title what a report does.
	Name, Title string
	// Code is its index in index_weights, and the series of its closes in index_states.
	Code string
}

// The indices that have names.
var (
	CSI300  = Index{Name: "csi300", Title: "CSI 300", Code: "000300.SH"}
	CSI500  = Index{Name: "csi500", Title: "CSI 500", Code: "000905.SH"}
	CSI1000 = Index{Name: "csi1000", Title: "CSI 1000", Code: "000852.SH"}
	CNI2000 = Index{Name: "cni2000", Title: "CNI 2000", Code: "399303.SZ"}

	All = []Index{CSI300, CSI500, CSI1000, CNI2000}
)

// Named returns the index of that name or code. Any other text is taken as the code of a desk's own index.
func Named(name string) Index {
	known := slices.IndexFunc(All, func(i Index) bool { return strings.EqualFold(i.Name, name) || i.Code == name })
	if known < 0 {
		return Index{Name: name, Title: name, Code: name}
	}
	return All[known]
}

// String returns the index's name.
func (i Index) String() string { return cmp.Or(i.Name, i.Code) }
