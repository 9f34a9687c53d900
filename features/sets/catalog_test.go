package sets_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/formula"
	"github.com/dailyalpha/dailyalpha/features/sets"
	"github.com/dailyalpha/dailyalpha/features/styles"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market"
)

func TestWithTheDocumentedInputsEveryShippedFeatureVaries(t *testing.T) {
	for name, width := range map[string]int{"alpha158": 158, "factors70": 70, "forest18": 18, "pricevolume": 177, "styles": 16} {
		set := builtIn(name)
		values := must.Get(features.ComputeOne(set, whole, universeOn(today)))
		if d := set.Describe(); len(d.Columns) != width || !slices.Equal(d.Shape, []int{width}) || values.Degraded != nil || set != builtIn(name) {
			t.Errorf("%s has the shape %v and is degraded by %v", name, d.Shape, values.Degraded)
		}
		for _, column := range set.Describe().Columns {
			if deviation := stat.StdDev(columnOf(set, values, column), nil); !(deviation > 0) {
				t.Errorf("%s of %s has a deviation of %v", column, name, deviation)
			}
		}
	}
}

func TestAFeatureWithoutItsInputIsZeroAndNamed(t *testing.T) {
	set := builtIn("factors70")
	values := must.Get(features.ComputeOne(set, panelOf(simulated.Until(market.MaxDate)), universeOn(today)))
	named := strings.FieldsFunc(fmt.Sprint(values.Degraded), func(char rune) bool { return strings.ContainsRune(" ,{}", char) })
	for _, column := range set.Describe().Columns {
		if isZero := floats.Norm(columnOf(set, values, column), 2) == 0; isZero != slices.Contains(named, column) {
			t.Errorf("%s is zero: %v, and the set says %v", column, isZero, values.Degraded)
		}
	}
}

func TestValuesAreFinite(t *testing.T) {
	set := setOf(t, `features: {missing: Log(-$close), infinite: 1 / ($close - $close), huge: -1e300 * $close}`)
	if got := []float64{todays(set, "missing")[0], todays(set, "infinite")[0], todays(set, "huge")[0]}; !slices.Equal(got, []float64{0, 0, -math.MaxFloat32}) {
		t.Errorf("got %v", got)
	}
}

func TestASequenceHasItsOldestDayFirst(t *testing.T) {
	set := setOf(t, `days: 3, features: {a: $close, b: $volume}`)
	d, flat := set.Describe(), setOf(t, `features: {a: "Ref($close, 2)"}`)
	if !slices.Equal(d.Shape, []int{3, 2}) || d.Columns[0] != "a_2" || d.Columns[5] != "b_0" || !slices.Equal(todays(set, "a_2"), todays(flat, "a")) {
		t.Errorf("got %+v", d)
	}
}

func TestStepsRunInOrderAcrossTheUniverse(t *testing.T) {
	const written = `features: {gappy: "If($return > 0, $turnover, NaN)", size: Log($cap)}, `
	u, raw := universeOn(today), todays(setOf(t, written), "gappy")
	stepped := func(steps, column string) []float64 { return todays(setOf(t, written+"steps: "+steps), column) }
	filled, ranks := stepped("[fill]", "gappy"), stepped("[rank]", "gappy")
	present := slices.DeleteFunc(slices.Sorted(slices.Values(raw)), func(value float64) bool { return value == 0 })
	for s, symbol := range u.Symbols {
		wantFilled, wantRank := raw[s], (float64(slices.Index(present, raw[s]))+0.5)/float64(len(present))-0.5
		if raw[s] == 0 {
			var peers []float64
			for other, peer := range u.Symbols {
				if raw[other] != 0 && whole.Industry(peer, u.Date) == whole.Industry(symbol, u.Date) {
					peers = append(peers, raw[other])
				}
			}
			if wantFilled, wantRank = stat.Mean(peers, nil), 0; peers == nil {
				wantFilled = stat.Mean(present, nil)
			}
		}
		if math.Abs(filled[s]-wantFilled) > 1e-8 || math.Abs(ranks[s]-wantRank) > 1e-7 {
			t.Errorf("%s is filled with %v and ranked %v, want %v and %v", symbol, filled[s], ranks[s], wantFilled, wantRank)
		}
	}
	if clipped := stepped("[clip: 1]", "gappy"); slices.Max(clipped) >= slices.Max(raw) {
		t.Error("nothing was clipped")
	}
	if left := stepped("[neutralise, zscore]", "size"); floats.Norm(left, 2) != 0 {
		t.Errorf("size, neutral to size, is %v", left)
	}
	neutral := stepped("[fill, neutralise: styles, zscore]", "gappy")
	exposures := must.Get(features.ComputeOne(styles.Set{}, whole, u))
	for _, style := range styles.Names {
		if product := floats.Dot(neutral, columnOf(styles.Set{}, exposures, style)); math.Abs(product) > 1e-4 {
			t.Errorf("the exposure to %s is %v", style, product)
		}
	}
	if unfilled := stepped("[neutralise: size]", "gappy"); !slices.EqualFunc(unfilled, raw, func(a, b float64) bool { return (a == 0) == (b == 0) }) {
		t.Errorf("neutralising changed which values are missing: %v", unfilled)
	}
}

func TestTheFingerprintChangesWithTheValues(t *testing.T) {
	seen := map[string]string{}
	for _, settings := range []string{
		"", "days: 1", "days: 2", "steps: [rank]", "steps: [clip]", "steps: [clip: 3]", "steps: [clip, rank]", "steps: [rank, clip]",
		"steps: [neutralise]", "steps: [neutralise: size]", "steps: [neutralise], not_neutralised: [a]",
	} {
		fingerprint := setOf(t, "features: {a: $close}, "+settings).Describe().Fingerprint
		if other, taken := seen[fingerprint]; taken {
			t.Errorf("%q has the fingerprint of %q", settings, other)
		}
		seen[fingerprint] = settings
	}
	if _, taken := seen[setOf(t, "let: {c: ($close)}, features: {renamed: c}").Describe().Fingerprint]; !taken {
		t.Error("names changed the fingerprint")
	}
}

func TestTheCatalogRefusesWhatWouldBeMisread(t *testing.T) {
	_, err := catalogOf(t, "sets:\n  alpha158: {features: {a: $close}}")
	must.Fail(t, err, "features.yaml:2:3:", "built-in")
	dir := t.TempDir()
	_, err = must.Get(sets.Load(dir, config.DefaultFeatures())).Named("mine")
	must.Fail(t, err, "alpha158", "features.yaml")
	must.Do(os.WriteFile(filepath.Join(dir, "features.yml"), nil, 0o644))
	_, err = sets.Load(dir, config.DefaultFeatures())
	must.Fail(t, err, "rename it")
}

func TestTheManualsExampleRunsAndEveryOperatorIsInIt(t *testing.T) {
	catalog := must.Get(catalogOf(t, regexp.MustCompile("(?s)```yaml\n(.*?)```").FindStringSubmatch(manual)[1]))
	for _, name := range []string{"mine", "bars20"} {
		if values := must.Get(features.ComputeOne(must.Get(catalog.Named(name)), whole, universeOn(today))); values.Degraded != nil {
			t.Errorf("%s is degraded by %v", name, values.Degraded)
		}
	}
	for _, operator := range formula.Operators() {
		if !regexp.MustCompile("`" + operator + "[`(]").MatchString(manual) {
			t.Errorf("the manual lacks %s", operator)
		}
	}
}
