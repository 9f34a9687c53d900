package formula

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"strings"
	"unicode/utf8"
)

// Error is a fault in a formula.
type Error struct {
	Definition string // the definition in which it lies, or "" for the formula itself
	Column     int    // in characters, from 1
	Problem    string
}

func (e *Error) Error() string { return fmt.Sprintf("column %d: %s", e.Column, e.Problem) }

// source is the text of a formula or a definition.
type source struct{ definition, text string }

func (s source) refuseAt(offset int, format string, args ...any) error {
	column := 1 + utf8.RuneCountInString(s.text[:min(max(offset, 0), len(s.text))])
	return &Error{Definition: s.definition, Column: column, Problem: fmt.Sprintf(format, args...)}
}

// offsetOf relies on each formula being the first file of its own file set.
func offsetOf(position token.Pos) int { return int(position) - 1 }

func (s source) refuse(position token.Pos, format string, args ...any) error {
	return s.refuseAt(offsetOf(position), format, args...)
}

// spelling returns a piece of the formula as it was written.
func (s source) spelling(piece ast.Node) string {
	return s.text[offsetOf(piece.Pos()):offsetOf(piece.End())]
}

// parse reads a formula as a Go expression, after changing single bytes so that every position stays true:
// $ becomes a letter, and a minus that Go would join to the sign before it (a<-1, a--1) becomes ^.
func (s source) parse() (ast.Expr, error) {
	if utf8.RuneCountInString(s.text) > MaxLength {
		return nil, s.refuseAt(0, "the formula is longer than the limit of %d characters; give parts of it names", MaxLength)
	}
	for _, foreign := range [][2]string{
		{"**", "write Power(x, y)"}, {"^", "write Power(x, y)"}, {"//", "divide with /"}, {"/*", "a formula holds no comments"},
	} {
		if at := strings.Index(s.text, foreign[0]); at >= 0 {
			return nil, s.refuseAt(at, "there is no %s operator; %s", foreign[0], foreign[1])
		}
	}
	text := []byte(s.text)
	for i, char := range text {
		switch {
		case char == '$':
			text[i] = '_'
		case char == '\n' || char == '\r':
			text[i] = ' '
		case char == '-' && i > 0 && (text[i-1] == '<' || text[i-1] == '-'):
			text[i] = '^'
		}
	}
	tree, err := parser.ParseExprFrom(token.NewFileSet(), "", text, parser.SkipObjectResolution)
	if faults, ok := errors.AsType[scanner.ErrorList](err); ok {
		at := faults[0].Pos.Offset
		if at >= len(strings.TrimRight(s.text, " \t\r\n")) {
			return nil, s.refuseAt(at, "the formula ends too soon; a value or a closing bracket is missing")
		}
		found, _ := utf8.DecodeRuneInString(s.text[at:])
		return nil, s.refuseAt(at, "%q is not expected here; check the operators, commas and brackets", found)
	}
	return tree, err
}

var symbols = map[token.Token]string{
	token.ADD: "Add", token.SUB: "Sub", token.MUL: "Mul", token.QUO: "Div", token.AND: "And", token.OR: "Or",
	token.GTR: "Gt", token.GEQ: "Ge", token.LSS: "Lt", token.LEQ: "Le", token.EQL: "Eq", token.NEQ: "Ne",
}

// checkGrouping refuses the mixtures that Python, in which Qlib's formulas run, would group otherwise than Go.
func (s source) checkGrouping(e *ast.BinaryExpr) error {
	isLogical := func(op token.Token) bool { return op == token.AND || op == token.OR }
	isComparison := func(op token.Token) bool { return op.Precedence() == token.EQL.Precedence() }
	for _, operand := range []ast.Expr{e.X, e.Y} {
		inner, ok := operand.(*ast.BinaryExpr)
		switch {
		case !ok:
		case inner.Op != e.Op && (isLogical(e.Op) || isLogical(inner.Op)):
			return s.refuse(e.OpPos, "put brackets round each side of & and |, as in (a > b) & (c > d)")
		case isComparison(e.Op) && isComparison(inner.Op):
			return s.refuse(e.OpPos, "comparisons cannot be chained; write (a < b) & (b < c)")
		}
	}
	return nil
}
