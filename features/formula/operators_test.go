package formula_test

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/formula"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

var (
	checkedDays = simulated.Days[50:]
	checked     = universesOn(whole, checkedDays...)
	records     = recordsByKey(awkwardSeries())
)

type recordKey struct {
	day    market.Date
	symbol market.Symbol
}

func recordsByKey(t *dataset.Table) map[recordKey][4]float64 {
	byKey := map[recordKey][4]float64{}
	for row, symbol := range t.Ints("symbol") {
		byKey[recordKey{t.Date(row), market.Symbol(symbol)}] = [4]float64{
			t.Numbers("a")[row], t.Numbers("b")[row], t.Numbers("c")[row], t.Numbers("d")[row],
		}
	}
	return byKey
}

// add keeps a record if it has each series that the formula names.
func (s *sample) add(text string, record [4]float64) {
	s.length++
	if !slices.ContainsFunc(record[:strings.Count(text, "$$")], math.IsNaN) {
		s.x, s.y, s.z, s.w = append(s.x, record[0]), append(s.y, record[1]), append(s.z, record[2]), append(s.w, record[3])
		s.days = append(s.days, s.length)
	}
}

func check(t *testing.T, text string, naive func(u features.Universe, symbol market.Symbol) float64) {
	t.Helper()
	tolerance := 1e-10
	if strings.HasPrefix(text, "ResidStd") {
		tolerance = 1e-6 // the root of a rounding error, where the fit is perfect
	}
	for i, day := range must.Get(evaluate(programOf(text), whole, checked)) {
		for s, symbol := range checked[i].Symbols {
			if got, want := day.Columns[0][s], naive(checked[i], symbol); !agree(got, want, tolerance) {
				t.Errorf("%s is %v for %s on %s, want %v", text, got, symbol, checked[i].Date, want)
				return
			}
		}
	}
}

func checkMoving(t *testing.T, text string, length int, naive func(sample) float64) {
	t.Helper()
	check(t, text, func(u features.Universe, symbol market.Symbol) float64 {
		var s sample
		listed, _ := whole.Listing(symbol, u.Date)
		for _, day := range simulated.Days.UpTo(u.Date, length).Between(listed, u.Date) {
			s.add(text, records[recordKey{day, symbol}])
		}
		if len(s.x) == 0 && !strings.HasPrefix(text, "Count") {
			return nan
		}
		return naive(s)
	})
}

func TestMovingOperatorsAgreeWithNaiveVersions(t *testing.T) {
	for text, naive := range naiveMoving {
		for _, length := range []int{1, 7, 30} {
			checkMoving(t, strings.Replace(text, "N", strconv.Itoa(length), 1), length, naive)
		}
	}
	for text, naive := range naiveFixed {
		checkMoving(t, text, naive.length, naive.of)
	}
}

func TestAWindowTakesAnInfinityForMissing(t *testing.T) {
	checkMoving(t, "Sum(1 / $$a, 7)", 7, func(s sample) float64 {
		total := nan
		for _, value := range slices.DeleteFunc(s.x, func(value float64) bool { return value == 0 }) {
			total = when(math.IsNaN(total), 0, total) + 1/value
		}
		return total
	})
}

func TestElementwiseOperatorsAgreeWithNaiveVersions(t *testing.T) {
	for text, naive := range naiveElementwise {
		check(t, text, func(u features.Universe, symbol market.Symbol) float64 {
			record := records[recordKey{u.Date, symbol}]
			return naive(record[0], record[1])
		})
	}
}

func naiveSection(text string, day market.Date, symbol market.Symbol) float64 {
	var peers sample
	for _, peer := range whole.Bars(day).Symbols {
		if strings.HasPrefix(text, "CS") || whole.Industry(peer, day) == whole.Industry(symbol, day) {
			peers.add(text, records[recordKey{day, peer}])
		}
	}
	if len(peers.x) == 0 {
		return nan
	}
	return naiveAcross[text](records[recordKey{day, symbol}][0], peers)
}

func TestCrossSectionalOperatorsAgreeWithNaiveVersions(t *testing.T) {
	for text := range naiveAcross {
		check(t, text, func(u features.Universe, symbol market.Symbol) float64 { return naiveSection(text, u.Date, symbol) })
	}
}

func TestASuspendedStockGetsTheDaysSummaryButNoRank(t *testing.T) {
	for text, keptWhenSuspended := range map[string]bool{"CSMean($$a)": true, "CSRank($$a)": false} {
		suspensions := 0
		check(t, "Ref("+text+", 3)", func(u features.Universe, symbol market.Symbol) float64 {
			day := simulated.Days.UpTo(u.Date, 4)[0]
			if listed, _ := whole.Listing(symbol, day); listed > day {
				return nan
			}
			traded := slices.Contains(whole.Bars(day).Symbols, symbol)
			suspensions += int(when(traded, 0, 1))
			return when(traded || keptWhenSuspended, naiveSection(text, day, symbol), nan)
		})
		if suspensions == 0 {
			t.Fatal("the market has no suspension to test with")
		}
	}
}

func TestEveryOperatorHasANaiveVersion(t *testing.T) {
	texts := slices.Concat(slices.Collect(maps.Keys(naiveMoving)), slices.Collect(maps.Keys(naiveFixed)),
		slices.Collect(maps.Keys(naiveElementwise)), slices.Collect(maps.Keys(naiveAcross)))
	for _, name := range formula.Operators() {
		if !slices.ContainsFunc(texts, func(text string) bool { return strings.HasPrefix(text, name+"(") }) {
			t.Errorf("%s has none", name)
		}
	}
}
