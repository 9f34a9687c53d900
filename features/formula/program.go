package formula

import (
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// Output is a column of a program: a formula's value some trading days before the scored one.
type Output struct {
	Name    string // for messages
	Formula Formula
	Ago     int
}

// Program is some formulas, ready to evaluate. It may be used from many goroutines.
type Program struct {
	// Lookback is how many trading days it reads, the scored one included.
	Lookback int
	// Inputs are the datasets that it reads.
	Inputs []*dataset.Schema
	// Digest changes whenever the values would. Spacing, brackets and the names of definitions do not change it.
	Digest string

	outputs  []Output
	needs    needs
	final    *pass
	sections []*section // inner ones first
	fields   []*node    // those that read a column of the bars
	sources  []*node    // the nodes that read data
	readBy   [][]*node  // for each output, its sources
}

// Program returns the program that gives these outputs, whose formulas come from this compiler.
func (c *Compiler) Program(outputs []Output) *Program {
	g := &Program{Lookback: 1, outputs: outputs, needs: needsOf(c.nodes, outputs, true), final: newPass(c.nodes, outputs)}
	g.Inputs = []*dataset.Schema{dataset.DailyBars, dataset.Securities}
	sources := make([][]*node, len(c.nodes))
	for _, n := range c.nodes {
		if _, needed := g.needs[n]; !needed {
			continue
		}
		var arguments []Output
		for _, arg := range n.args {
			arguments = append(arguments, Output{Formula: Formula{arg}})
			sources[n.id] = appendNew(sources[n.id], sources[arg.id]...)
		}
		if schema := n.dataset(); schema != nil {
			g.Inputs, g.sources, sources[n.id] = appendNew(g.Inputs, schema), append(g.sources, n), append(sources[n.id], n)
		}
		if n.field != noField && n.field != daysListedField {
			g.fields = append(g.fields, n)
		}
		if n.across != nil {
			g.sections = append(g.sections, &section{node: n, pass: newPass(c.nodes, arguments)})
		}
	}
	meaning := fmt.Append(nil, Version)
	for _, output := range outputs {
		n := output.Formula.node
		g.Lookback, g.readBy = max(g.Lookback, output.Ago+n.back+1), append(g.readBy, sources[n.id])
		meaning = fmt.Append(meaning, " ", n.key, output.Ago)
	}
	g.Digest = fmt.Sprintf("%016x", xxh3.Hash(meaning))
	return g
}

// dataset returns what a node itself reads that may be absent, or nil.
func (n *node) dataset() *dataset.Schema {
	switch {
	case n.fundamental != "":
		return dataset.Fundamentals
	case n.field == floatSharesField || n.field == totalSharesField:
		return dataset.ShareCounts
	case n.field == amountField || n.field == vwapField:
		return dataset.DailyBars
	case n.field == daysListedField:
		return dataset.Securities
	case n.across != nil && n.across.byIndustry:
		return dataset.Industries
	}
	return nil
}

func appendNew[T comparable](list []T, more ...T) []T {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
