package dataset

import (
	"cmp"
	"math"
	"slices"
)

// Null is the absent value in Ints. In Numbers it is NaN, and in Texts the empty string.
const Null = math.MinInt64

// Column holds a field's values in the one slice that suits its type.
type Column struct {
	Field
	Numbers []float64
	Texts   []string
	Ints    []int64
}

// Len returns the number of values.
func (c *Column) Len() int { return len(c.Numbers) + len(c.Texts) + len(c.Ints) }

// IsNull reports whether a value is absent.
func (c *Column) IsNull(row int) bool {
	switch c.Type {
	case Number:
		return math.IsNaN(c.Numbers[row])
	case Text:
		return c.Texts[row] == ""
	}
	return c.Ints[row] == Null
}

// HasNull reports whether any value is absent.
func (c *Column) HasNull() bool {
	return slices.ContainsFunc(c.Numbers, math.IsNaN) || slices.Contains(c.Ints, Null) || slices.Contains(c.Texts, "")
}

// IsAllNull reports whether every value is absent.
func (c *Column) IsAllNull() bool {
	return !slices.ContainsFunc(c.Numbers, func(value float64) bool { return !math.IsNaN(value) }) &&
		!slices.ContainsFunc(c.Ints, func(value int64) bool { return value != Null }) &&
		!slices.ContainsFunc(c.Texts, func(value string) bool { return value != "" })
}

// PadTo appends absent values until the column has n.
func (c *Column) PadTo(n int) {
	if c.Len() < n { // kept apart so that the usual case is inlined
		c.pad(n)
	}
}

func (c *Column) pad(n int) {
	switch c.Type {
	case Number:
		c.Numbers = pad(c.Numbers, n, math.NaN())
	case Text:
		c.Texts = pad(c.Texts, n, "")
	default:
		c.Ints = pad(c.Ints, n, Null)
	}
}

func pad[T any](values []T, n int, null T) []T {
	have := len(values)
	values = append(values, make([]T, n-have)...)
	for i := have; i < n; i++ {
		values[i] = null
	}
	return values
}

// Reserve makes room for n more values, while a column is being filled.
func (c *Column) Reserve(n int) {
	switch c.Type {
	case Number:
		c.Numbers = slices.Grow(c.Numbers, n)
	case Text:
		c.Texts = slices.Grow(c.Texts, n)
	default:
		c.Ints = slices.Grow(c.Ints, n)
	}
}

// AppendRows appends some values of another column of the same type, while a column is being filled.
func (c *Column) AppendRows(other *Column, from, to int) {
	switch c.Type {
	case Number:
		c.Numbers = append(c.Numbers, other.Numbers[from:to]...)
	case Text:
		c.Texts = append(c.Texts, other.Texts[from:to]...)
	default:
		c.Ints = append(c.Ints, other.Ints[from:to]...)
	}
}

// Truncate drops the values from the n-th on, while a column is being filled.
func (c *Column) Truncate(n int) {
	c.Numbers, c.Texts, c.Ints = c.Numbers[:min(n, len(c.Numbers))], c.Texts[:min(n, len(c.Texts))], c.Ints[:min(n, len(c.Ints))]
}

func (c *Column) compare(i, j int) int {
	switch c.Type {
	case Number:
		return cmp.Compare(c.Numbers[i], c.Numbers[j])
	case Text:
		return cmp.Compare(c.Texts[i], c.Texts[j])
	}
	return cmp.Compare(c.Ints[i], c.Ints[j])
}

func (c *Column) slice(from, to int) *Column {
	return &Column{c.Field, cut(c.Numbers, from, to), cut(c.Texts, from, to), cut(c.Ints, from, to)}
}

func cut[T any](values []T, from, to int) []T {
	if len(values) == 0 {
		return nil
	}
	return values[from:to:to]
}

func (c *Column) take(rows []int32) *Column {
	return &Column{c.Field, gather(c.Numbers, rows), gather(c.Texts, rows), gather(c.Ints, rows)}
}

func gather[T any](values []T, rows []int32) []T {
	if len(values) == 0 {
		return nil
	}
	taken := make([]T, len(rows))
	for i, row := range rows {
		taken[i] = values[row]
	}
	return taken
}

// Convert copies integers to or from the int64 in which a column holds them.
func Convert[To, From ~int32 | ~uint32 | ~int64](values []From) []To {
	converted := make([]To, len(values))
	for i, value := range values {
		converted[i] = To(value)
	}
	return converted
}
