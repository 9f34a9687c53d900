package formula

import (
	"fmt"
	"go/ast"
	"go/token"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"
)

// call is an operator with its compiled arguments.
type call struct {
	reader
	name    string
	at      token.Pos
	args    []*node
	written []ast.Expr
}

// Operators returns the names of all operators, in alphabetical order.
func Operators() []string {
	names := slices.AppendSeq([]string{"Ref", "Delta"}, maps.Keys(elementwiseOperators))
	names = slices.AppendSeq(slices.AppendSeq(names, maps.Keys(movingOperators)), maps.Keys(crossOperators))
	slices.Sort(names)
	return names
}

func (r reader) apply(name string, at token.Pos, written ...ast.Expr) (*node, error) {
	c := call{reader: r, name: name, at: at, written: written}
	for _, e := range written {
		arg, err := r.expression(e)
		if err != nil {
			return nil, err
		}
		c.args = append(c.args, arg)
	}
	if op, found := elementwiseOperators[name]; found {
		return c.elementwise(op)
	}
	if op, found := movingOperators[name]; found {
		return c.moving(op)
	}
	if op, found := crossOperators[name]; found {
		if err := c.takes(op.arity, op.arity); err != nil {
			return nil, err
		}
		return c.intern(&node{args: c.args, across: op})
	}
	if name == "Ref" || name == "Delta" {
		return c.lagged()
	}
	return nil, r.refuse(at, "there is no operator %s; the operators are %s", name, strings.Join(Operators(), ", "))
}

func (c call) elementwise(op elementwiseOperator) (*node, error) {
	if err := c.takes(op.arity, op.arity); err != nil {
		return nil, err
	}
	var values [3][]float64
	for i, arg := range c.args {
		if !arg.isConstant() {
			return c.intern(&node{args: c.args, each: forDays(c.name)})
		}
		values[i] = []float64{arg.value}
	}
	result := []float64{0}
	op.apply(result, values[0], values[1], values[2])
	return c.constant(result[0])
}

func (c call) lagged() (*node, error) {
	if err := c.takes(2, 2); err != nil {
		return nil, err
	}
	lag, err := c.days(1)
	if err != nil {
		return nil, err
	}
	isDelta := c.name == "Delta"
	c.name = "Ref"
	earlier, err := c.intern(&node{args: c.args[:1], lag: lag, back: lag})
	if err != nil || !isDelta {
		return earlier, err
	}
	c.name, c.args = "Sub", []*node{c.args[0], earlier}
	return c.elementwise(elementwiseOperators[c.name])
}

func (c call) constant(value float64) (*node, error) {
	c.name, c.args = strconv.FormatFloat(value, 'g', -1, 64), nil
	if math.IsNaN(value) {
		value = math.NaN()
	}
	return c.intern(&node{value: value})
}

// intern returns the graph's node for this call, which is n if it is the first of its kind.
func (c call) intern(n *node) (*node, error) {
	meaning := c.name
	for _, arg := range c.args {
		meaning += " " + arg.key
	}
	n.key = fmt.Sprintf("%x", xxh3.HashString128(meaning).Bytes())
	g := c.compiler
	if known := g.byKey[n.key]; known != nil {
		return known, nil
	}
	own := n.back
	for _, arg := range n.args {
		n.back, n.depth = max(n.back, own+arg.back), max(n.depth, arg.depth+1)
	}
	switch {
	case n.back >= MaxLookback:
		return nil, c.refuse(c.at, "this reads %d days, more than the limit of %d; shorten a window", n.back+1, MaxLookback)
	case n.depth > MaxDepth:
		return nil, c.tooDeep(c.at)
	case len(g.nodes) >= MaxNodes:
		return nil, c.tooMany()
	case g.byKey == nil:
		g.byKey = map[string]*node{}
	}
	n.id, g.byKey[n.key], g.nodes = len(g.nodes), n, append(g.nodes, n)
	return n, nil
}

func (c call) tooMany() error {
	return c.refuse(c.at, "the set has more than the limit of %d different sub-expressions; split it", MaxNodes)
}

func (c call) takes(least, most int) error {
	if len(c.args) >= least && len(c.args) <= most {
		return nil
	}
	wanted := strconv.Itoa(least)
	if most > least {
		wanted += " or " + strconv.Itoa(most)
	}
	return c.refuse(c.at, "the number of arguments of %s must be %s, and is %d", c.name, wanted, len(c.args))
}

func (c call) refuseArgument(i int, format string, args ...any) error {
	return c.refuse(c.written[i].Pos(), format, args...)
}
