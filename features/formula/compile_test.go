package formula_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/dailyalpha/dailyalpha/features/formula"
	"github.com/dailyalpha/dailyalpha/internal/must"
)

var faults = []struct {
	text    string
	column  int
	problem string
}{
	{"Ref($close, -1) / $close", 13, "look ahead"},
	{"Mean($close, 2 - 7)", 14, "look ahead"},
	{"Delta($close, -2)", 15, "look ahead"},
	{"EMA($close, -0.5)", 13, "whole number"},
	{"Ref($close, 0)", 13, "since the first day loaded"},
	{"Mean($close, 2.5)", 14, "whole number"},
	{"Mean($close, NaN)", 14, "whole number"},
	{"Mean($close, $volume)", 14, "whole number"},
	{"Mean($close, 1e18)", 14, "limit of 2600"},
	{"EMA($close, 1e-300)", 13, "limit of 2600"},
	{"1 + Mean(Ref($close, 2000), 2000)", 5, "4000 days"},
	{"Mean($close)", 1, "must be 2, and is 1"},
	{"ResidStd()", 1, "must be 3 or 4"},
	{"Beta($close, 5)", 1, "must be 3 or 4"},
	{"Quantile($close, 5, 80)", 21, "from 0 to 1"},
	{"EWMean($close, 5, 0)", 19, "half-life"},
	{"$$净利润 / $clsoe", 9, "no field $clsoe"},
	{"2 * close", 5, "starts with $"},
	{"_close", 1, "not defined"},
	{"mean($close, 5)", 1, "no operator mean"},
	{"$close ** 2", 8, "Power"},
	{"$close ^ 2", 8, "Power"},
	{"$close // 2", 8, "divide with /"},
	{"$close % 2", 8, "no % operator"},
	{"$close > 1 & $open > 1", 20, "(a < b) & (b < c)"},
	{"$close + 1 & $open", 8, "brackets"},
	{"1 < $close < 2", 12, "chained"},
	{"Mean($close，5)", 12, "'，' is not expected"},
	{"Mean($close, 5", 15, "ends too soon"},
	{"", 1, "ends too soon"},
	{"$close $open", 8, "'$' is not expected"},
	{"$close[1]", 1, "not a number"},
	{`"text"`, 1, "not a number"},
	{strings.Repeat("(", 200) + "1" + strings.Repeat(")", 200), 101, "nested deeper"},
	{strings.Repeat("(", 1<<20), 1, "longer than"},
}

func TestAFaultIsRefusedWithItsColumn(t *testing.T) {
	for _, f := range faults {
		_, err := new(formula.Compiler).Compile(f.text, nil)
		must.Fail(t, err, fmt.Sprintf("column %d: ", f.column), f.problem)
	}
}

func TestDefinitionsCannotGrowWithoutBound(t *testing.T) {
	definitions := map[string]string{"d0": "$close", "loop": "1 + again", "again": "loop"}
	for i := 1; i <= 150; i++ {
		definitions[fmt.Sprint("d", i)] = fmt.Sprintf("d%d + d%[1]d", i-1)
	}
	var compiler formula.Compiler
	scope := formula.NewScope(definitions)
	_, err := compiler.Compile("loop", scope)
	must.Fail(t, err, "through itself")
	for _, name := range []string{"d40", "d80"} { // 2⁸⁰ terms, were they not shared
		must.Get(compiler.Compile(name, scope))
	}
	_, err = compiler.Compile("d120", scope)
	must.Fail(t, err, "nested deeper")
	for i := 0; i < formula.MaxNodes && !strings.Contains(err.Error(), "sub-expressions"); i++ {
		if _, refused := compiler.Compile(fmt.Sprint("$close + ", i), nil); refused != nil {
			err = refused
		}
	}
	must.Fail(t, err, "limit of 10000")
}

func TestTheDigestFollowsTheMeaningAlone(t *testing.T) {
	if programOf("Mean($close,5)/$close").Digest != programOf("Div((Mean( $close, 2 + 3 )), $close)").Digest {
		t.Error("another spelling changed the digest")
	}
	seen := map[string]string{}
	for _, text := range []string{
		"Mean($close, 5)", "Mean($close, 6)", "Mean($open, 5)", "Mean($$close, 5)", "Sum($close, 5)", "Ref($close, 5)", "Delta($close, 5)",
		"EWMean($close, 5, 2)", "EWMean($close, 5, 3)", "$close - $open", "$open - $close",
	} {
		digest := programOf(text).Digest
		if other, taken := seen[digest]; taken {
			t.Errorf("%s has the digest of %s", text, other)
		}
		seen[digest] = text
	}
}

func FuzzAFormulaIsRefusedOrGivesTheSameBitsAloneAndInABatch(f *testing.F) {
	for _, fault := range faults[:len(faults)-1] {
		f.Add(fault.text)
	}
	for text := range naiveMoving {
		f.Add(strings.Replace(strings.Replace(text, "N", "9", 1), "$$a", "$close", 1))
	}
	f.Add("Mean(IndRank(Ref(CSZScore($vwap), 2) * $turnover), 4) + Ref(Std($cap, 3), 70)")
	universes := checked[len(checked)-12:]
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := new(formula.Compiler).Compile(text, nil); err != nil {
			if fault, ok := errors.AsType[*formula.Error](err); !ok || fault.Column < 1 || fault.Column > utf8.RuneCountInString(text)+1 {
				t.Fatalf("%v points at no column of %q", err, text)
			}
			return
		}
		g := programOf(text)
		together := must.Get(evaluate(g, whole, universes))[7].Columns[0]
		for s, alone := range must.Get(evaluate(g, whole, universes[7:8]))[0].Columns[0] {
			if math.IsInf(alone, 0) || !agree(together[s], alone, 0) {
				t.Fatalf("%q gives %v alone and %v in a batch", text, alone, together[s])
			}
		}
	})
}
