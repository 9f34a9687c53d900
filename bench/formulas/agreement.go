package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/dailyalpha/dailyalpha/features/formula"
	"github.com/dailyalpha/dailyalpha/features/formula/setfile"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

const (
	checkedStocks   = 300
	suspendedStocks = 40
)

// gappy is the close with a gap on each suspended day, which is how Qlib's own data has it.
const gappy = "$close*$volume/$volume"

// operatorFormulas try the operators that Alpha158 leaves out, and missing values, in both engines.
func operatorFormulas() []string {
	formulas := []string{
		"Power($close/$open, 3)", "Sign(Delta($close, 3))", "If(($close>=$open)&($high!=$low), $high, $low)/$close",
		"If(Not($close<=$open)|($high==$low), 1, 0)", "WMA($close, 10)/$close", "EMA($close, 5)/$close",
		"Quantile(" + gappy + ", 10, 0.3)/$close", "Corr(" + gappy + ", $open, 20)", "Cov(" + gappy + ", $open, 20)/$close/$close",
		"Count(" + gappy + ", 10)", "Rank(" + gappy + ", 10)", "Rsquare(" + gappy + ", 20)",
		"Skew($close/$open-1, 20)", "Kurt($close/$open-1, 20)",
	}
	for _, operator := range []string{"Sum", "Mean", "Var", "Std", "Max", "Min", "Med", "Mad", "Slope", "Resi", "WMA", "Ref"} {
		formulas = append(formulas, operator+"("+gappy+", 10)/$close")
	}
	return formulas
}

// agreement is how one group of columns compares.
type agreement struct {
	Name                       string
	Values, Identical, Missing int
	Beyond                     int // differ by more than the tolerance, or are missing on one side only
	AskedAgain                 int // differed until Qlib was asked for their day alone
	Gap                        float64
	Worst                      string
}

func (b *bench) checkAgreement(ctx context.Context) error {
	if err := b.writeOwnValues(); err != nil {
		return err
	}
	var result struct {
		Stocks, Suspended, ExDays, Listings int
		Tolerance                           float64
		Groups                              []agreement
	}
	if err := b.peer.Script(ctx, "bench/formulas/check_qlib.py", b.history.days, &result); err != nil {
		return err
	}
	days := b.history.days
	fmt.Printf("Agreement with Qlib: %d stocks from %s to %s, with %d suspended days, %d ex-dividend days and %d listings\n",
		result.Stocks, days[0], days[len(days)-1], result.Suspended, result.ExDays, result.Listings)
	var problems []error
	for _, g := range result.Groups {
		fmt.Printf("  %-9s %d values, %.3f%% the same float32, %d missing, %d asked of Qlib again; largest gap %.2g (%s); %d beyond %g\n",
			g.Name, g.Values, 100*float64(g.Identical)/float64(g.Values), g.Missing, g.AskedAgain, g.Gap, g.Worst, g.Beyond, result.Tolerance)
		if g.Beyond > 0 || g.Values == 0 {
			problems = append(problems, fmt.Errorf("%s: %d of %d values disagree with Qlib", g.Name, g.Beyond, g.Values))
		}
	}
	return errors.Join(problems...)
}

// stocksToCheck returns the stocks that were suspended longest and others spread evenly over the market, in order.
func (h *history) stocksToCheck() []market.Symbol {
	lastBars, suspended := map[market.Symbol]int{}, map[market.Symbol]int{}
	for d, day := range h.days {
		for _, symbol := range dataset.Convert[market.Symbol](h.bars.Between(day, day).Ints("symbol")) {
			if last, seen := lastBars[symbol]; seen {
				suspended[symbol] += d - last - 1
			}
			lastBars[symbol] = d
		}
	}
	all := slices.Sorted(maps.Keys(lastBars))
	slices.SortStableFunc(all, func(a, b market.Symbol) int { return suspended[b] - suspended[a] })
	chosen, others := slices.Clone(all[:suspendedStocks]), all[suspendedStocks:]
	slices.Sort(others)
	for i := range checkedStocks - suspendedStocks {
		chosen = append(chosen, others[i*len(others)/(checkedStocks-suspendedStocks)])
	}
	slices.Sort(chosen)
	return chosen
}

// writeOwnValues saves the engine's values, NaNs kept, in order of date and symbol.
func (b *bench) writeOwnValues() error {
	h := b.history
	symbols, codes := h.stocksToCheck(), h.bars.Ints("symbol")
	p := panelOf(h.securities, h.bars.Filter(func(row int) bool {
		_, chosen := slices.BinarySearch(symbols, market.Symbol(codes[row]))
		return chosen
	}))
	universes, err := everyStock(p, h.days)
	if err != nil {
		return err
	}
	definition, operators, err := compileChecks()
	if err != nil {
		return err
	}
	for name, program := range map[string]*formula.Program{"alpha158": definition.Program, "operators": operators} {
		var rows []float32
		err := program.Evaluate(p, universes, program.Lookback, func(i int, day formula.Day) error {
			for s := range universes[i].Symbols {
				for _, column := range day.Columns {
					rows = append(rows, float32(column[s]))
				}
			}
			return nil
		})
		if err := errors.Join(err, os.WriteFile(filepath.Join(b.peer.Dir, name+".f32"), arrow.Float32Traits.CastToBytes(rows), 0o644)); err != nil {
			return err
		}
	}
	text, err := json.Marshal(map[string]any{"symbols": symbols, "alpha158": definition.Features, "operators": operatorFormulas()})
	return errors.Join(err, os.WriteFile(filepath.Join(b.peer.Dir, "checks.json"), text, 0o644))
}

func compileChecks() (definition *setfile.Definition, operators *formula.Program, err error) {
	path := filepath.Join("features", "sets", "builtin", "alpha158.yaml")
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, nil, err
	}
	var compiler formula.Compiler
	var outputs []formula.Output
	for _, written := range operatorFormulas() {
		compiled, err := compiler.Compile(written, nil)
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", written, err)
		}
		outputs = append(outputs, formula.Output{Name: written, Formula: compiled})
	}
	return setfile.BuiltIn(path, text), compiler.Program(outputs), nil
}
