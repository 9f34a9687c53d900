// Package formula compiles and evaluates features written in Qlib's expression language, with cross-sectional and
// regression operators added. docs/formulas.md describes the language.
package formula

import (
	"slices"

	"github.com/dailyalpha/dailyalpha/features/formula/rolling"
)

// Version changes whenever an operator or a field would give other values. It is part of every fingerprint.
const Version = 1

// Limits, past which a formula is refused.
const (
	MaxLength   = 4000   // characters in a formula
	MaxDepth    = 100    // operators inside one another, through definitions too
	MaxLookback = 2600   // trading days that a feature reads, and so the longest window
	MaxNodes    = 10_000 // different sub-expressions in a program
)

// node is a sub-expression. Equal ones are the same node, which comes after its arguments.
// With none of its operator fields set, it is a constant.
type node struct {
	id    int
	key   string // a hash of its meaning
	args  []*node
	value float64

	field       field
	fundamental string
	each        elementwise
	lag         int
	moving      *rolling.Statistic
	across      *crossOperator

	depth int
	back  int // the most days before its own that it reads
}

func (n *node) isConstant() bool {
	return len(n.args) == 0 && n.field == noField && n.fundamental == ""
}

// reach is the days on which a node is needed, counted back from a day that is asked for.
type reach struct{ near, far int }

// ofArguments returns when a node's arguments are needed.
func (n *node) ofArguments(r reach) reach {
	if n.moving != nil {
		r.far += n.moving.Length - 1
	}
	return reach{r.near + n.lag, r.far + n.lag}
}

// needs is a reach for each node that some outputs depend on.
type needs map[*node]reach

func (all needs) add(n *node, r reach) {
	if known, found := all[n]; found {
		r = reach{min(r.near, known.near), max(r.far, known.far)}
	}
	all[n] = r
}

// needsOf follows outputs down to the fields, or only as far as the cross-sectional operators.
func needsOf(nodes []*node, outputs []Output, throughCrossSections bool) needs {
	all := needs{}
	for _, output := range outputs {
		all.add(output.Formula.node, reach{output.Ago, output.Ago})
	}
	for _, n := range slices.Backward(nodes) {
		if r, needed := all[n]; needed && (n.across == nil || throughCrossSections) {
			for _, arg := range n.args {
				all.add(arg, n.ofArguments(r))
			}
		}
	}
	return all
}
