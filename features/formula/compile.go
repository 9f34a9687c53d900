package formula

import (
	"go/ast"
	"go/token"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Compiler turns formulas into one graph, in which equal sub-expressions are shared. Its zero value is ready.
type Compiler struct {
	nodes []*node
	byKey map[string]*node
}

// Formula is a compiled formula.
type Formula struct{ node *node }

// Scope gives bare names their meaning. A definition is compiled when it is first used.
type Scope struct {
	definitions map[string]string
	compiled    map[string]*node // nil while it is being compiled
}

// NewScope returns a scope in which each name stands for a formula.
func NewScope(definitions map[string]string) *Scope {
	return &Scope{definitions: definitions, compiled: map[string]*node{}}
}

// Compile adds a formula. The scope, which may be nil, belongs to this compiler from then on.
// A fault in the formula is an *Error.
func (c *Compiler) Compile(text string, scope *Scope) (Formula, error) {
	if scope == nil {
		scope = NewScope(nil)
	}
	n, err := reader{compiler: c, scope: scope}.read(source{text: text})
	return Formula{n}, err
}

// reader walks one formula's syntax tree.
type reader struct {
	source
	compiler *Compiler
	scope    *Scope
	depth    int
}

func (r reader) read(s source) (*node, error) {
	tree, err := s.parse()
	if err != nil {
		return nil, err
	}
	r.source = s
	return r.expression(tree)
}

func (r reader) expression(e ast.Expr) (*node, error) {
	if r.depth++; r.depth > MaxDepth {
		return nil, r.tooDeep(e.Pos())
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return r.expression(e.X)
	case *ast.Ident:
		return r.name(e)
	case *ast.BasicLit:
		value, err := strconv.ParseFloat(e.Value, 64)
		if err != nil {
			return nil, r.refuse(e.Pos(), "%.40s is not a number", e.Value)
		}
		return call{reader: r, at: e.Pos()}.constant(value)
	case *ast.UnaryExpr:
		switch e.Op {
		case token.ADD:
			return r.expression(e.X)
		case token.SUB, token.XOR:
			return r.apply("Sub", e.OpPos, &ast.BasicLit{ValuePos: e.OpPos, Value: "0"}, e.X)
		}
	case *ast.BinaryExpr:
		name, known := symbols[e.Op]
		if !known {
			return nil, r.refuse(e.OpPos, "there is no %s operator; there are + - * / > >= < <= == != & |", e.Op)
		}
		if err := r.checkGrouping(e); err != nil {
			return nil, err
		}
		return r.apply(name, e.OpPos, e.X, e.Y)
	case *ast.CallExpr:
		if name, ok := e.Fun.(*ast.Ident); ok && !e.Ellipsis.IsValid() {
			return r.apply(r.spelling(name), name.Pos(), e.Args...)
		}
	}
	return nil, r.refuse(e.Pos(), "this is not a number, a $field or a call such as Mean($close, 5)")
}

func (r reader) tooDeep(at token.Pos) error {
	return r.refuse(at, "operators are nested deeper than the limit of %d; simplify the formula", MaxDepth)
}

func (r reader) name(e *ast.Ident) (*node, error) {
	name := r.spelling(e)
	leaf := call{reader: r, name: name, at: e.Pos()}
	if column, ok := strings.CutPrefix(name, "$$"); ok && column != "" && !strings.Contains(column, "$") {
		return leaf.intern(&node{fundamental: column})
	}
	if bare, ok := strings.CutPrefix(name, "$"); ok {
		return leaf.field(bare)
	}
	if name == "NaN" {
		return leaf.constant(math.NaN())
	}
	text, defined := r.scope.definitions[name]
	n, started := r.scope.compiled[name]
	switch {
	case !defined:
		return nil, r.refuse(e.Pos(), "%s is not defined; a field starts with $, as in $close", name)
	case n != nil:
		return n, nil
	case started:
		return nil, r.refuse(e.Pos(), "%s is defined through itself", name)
	}
	r.scope.compiled[name] = nil
	n, err := r.read(source{definition: name, text: text})
	if r.scope.compiled[name] = n; err != nil {
		delete(r.scope.compiled, name)
	}
	return n, err
}

func (c call) field(name string) (*node, error) {
	if f := fields[name]; f != noField {
		return c.intern(&node{field: f})
	}
	text, derived := derivedFields[name]
	if !derived {
		known := slices.AppendSeq(slices.Collect(maps.Keys(fields)), maps.Keys(derivedFields))
		slices.Sort(known)
		return nil, c.refuse(c.at, "there is no field $%s; the fields are $%s, and $$name reads a column of fundamentals",
			name, strings.Join(known, ", $"))
	}
	n, err := reader{compiler: c.compiler}.read(source{text: text})
	if err != nil { // only the limit on nodes can fail it
		return nil, c.tooMany()
	}
	return n, nil
}
