package signature_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/features/signature"
	"github.com/dailyalpha/dailyalpha/features/signature/algebra"
	"github.com/dailyalpha/dailyalpha/features/signature/signaturetest"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
)

func TestLogSignaturesAreThoseOfTheAdjustedWindowInOnePiece(t *testing.T) {
	p := whole()
	u := universeOn(p, today)
	if !signaturetest.GoesExDividend(p, today, market.Symbol(splitsToday)) {
		t.Fatal("the planted split is missing")
	}
	daily, minute, _ := signature.New(settings)
	for name, c := range map[string]struct {
		set     *signature.Set
		panel   *panel.Panel
		minutes signaturetest.Minutes
	}{
		"daily":            {daily, p, signaturetest.Minutes{}},
		"at the close":     {minute, p, signaturetest.Minutes{Of: minutesOf, Step: 15, LastSteps: 16}},
		"inside a step":    {minute, after(p, 40), signaturetest.Minutes{Of: minutesOf, Step: 15, LastSteps: 2}},
		"before any steps": {minute, after(p, 5), signaturetest.Minutes{Of: minutesOf, Step: 15}},
	} {
		paths := must.Get(signaturetest.Paths(p, u, c.set.Describe().Lookback, c.minutes))
		data := unranked(c.set, c.panel, today)
		for _, row := range []int{0, 1, 2, 3, len(paths) - 1} {
			if name == "before any steps" && u.Symbols[row] == market.Symbol(woken) {
				continue // constant but for rounding, which the next test is about
			}
			checkAgainstNaive(t, name+", "+u.Symbols[row].String(), rowOf(data, row), paths[row])
		}
	}
}

func TestAConstantPathHasOnlyTime(t *testing.T) {
	_, minute, _ := signature.New(settings)
	row := rowOf(unranked(minute, after(whole(), 5), today), 3)
	for i, column := range algebra.Columns() {
		if want := float32(dataset.FlagOf(column.Word == "t")); row[i] != want {
			t.Fatalf("%s is %v for a stock that has not traded, want %v", column.Word, row[i], want)
		}
	}
}

func TestEachColumnIsRankedAcrossTheUniverse(t *testing.T) {
	p := whole()
	u := universeOn(p, today)
	u.Symbols = u.Symbols[2:40]
	daily, minute, both := signature.New(settings)
	ranked, width := must.Get(features.ComputeOne(both, p, u)), 2*algebra.Size
	for b, set := range []*signature.Set{daily, minute} {
		raw := must.Get(set.LogSignatures(p, []features.Universe{u}))[0].Data
		for c := range algebra.Size {
			var want, got []float32
			for s := range u.Symbols {
				want, got = append(want, rowOf(raw, s)[c]), append(got, ranked.Data[s*width+b*algebra.Size+c])
			}
			crosssection.GaussianRank(want)
			if !slices.Equal(got, want) || math.IsInf(float64(slices.Max(got)), 0) {
				t.Fatalf("%s is %v, want %v", both.Describe().Columns[b*algebra.Size+c], got, want)
			}
		}
	}
	if len(ranked.Degraded) > 0 {
		t.Errorf("whole input is degraded: %v", ranked.Degraded)
	}
}

func TestDescriptionsSayWhatIsRead(t *testing.T) {
	defaults := config.DefaultFeatures().Signature
	daily, minute, both := signature.New(defaults)
	d := both.Describe()
	if names := slices.Compact(slices.Sorted(slices.Values(d.Columns))); len(names) != 1600 || !slices.Equal(d.Shape, []int{2, 800}) {
		t.Errorf("%d distinct columns in the shape %v", len(names), d.Shape)
	}
	minuteDays, step := both.MinuteHistory()
	if d.Lookback != 60 || minuteDays != 20 || step != 5 || minute.Describe().Required != 20 ||
		!slices.Contains(d.Inputs, dataset.MinuteBars) || slices.Contains(daily.Describe().Inputs, dataset.MinuteBars) {
		t.Errorf("signature reads %d days, %d of them in steps of %d", d.Lookback, minuteDays, step)
	}
	defaults.MinuteStep = 15
	otherDaily, _, other := signature.New(defaults)
	if other.Describe().Fingerprint == d.Fingerprint || otherDaily.Describe().Fingerprint != daily.Describe().Fingerprint {
		t.Error("the step must change the fingerprint of just the sets that it affects")
	}
}

func TestTheDailyBranchNeedsNoMinuteBars(t *testing.T) {
	daily, _, _ := signature.New(settings)
	want := unranked(daily, whole(), today)
	daily, _, _ = signature.New(settings)
	sameBits(t, "having no minute bars", unranked(daily, loaded(0, today, func(market.Date) bool { return false }), today), want)
}

func TestMissingHistoryIsAnError(t *testing.T) {
	p := loaded(0, today, func(day market.Date) bool { return day != days[10] })
	_, err := features.ComputeOne(fresh(), p, universeOn(p, today))
	must.Fail(t, err, "no minute bars", days[10].String())
	if !errors.Is(err, panel.ErrHistory) {
		t.Errorf("%v is not ErrHistory", err)
	}
	_, err = features.ComputeOne(fresh(), p, universeOn(p, days[5]))
	must.Fail(t, err, "too little history")
}

func TestMissingMinuteBarsAreNamed(t *testing.T) {
	bars := minutesOf(days[11])
	symbols, times := bars.Ints("symbol"), bars.Ints("time")
	p := loaded(0, today, func(day market.Date) bool { return day != days[11] })
	p.Apply(bars.Filter(func(row int) bool { return symbols[row] != splitBefore && times[row] <= market.BarEnd(days[11], 210) }))
	u := universeOn(p, today)
	for _, universes := range [][]features.Universe{{u}, {u, u}} {
		got := must.Get(fresh().Compute(p, universes))[0].Degraded
		if len(got) != 1 || got[0].Reason != run.MissingBars || !strings.Contains(got[0].Detail, "2 steps of the whole market and 1 whole days") {
			t.Errorf("degraded by %v", got)
		}
	}
}

func TestAnOverflowIsAnErrorAndNoInput(t *testing.T) {
	p, bars := whole(), minutesOf(today).Slice(0, 1)
	bars.Numbers("volume")[0] = 1e300
	p.Apply(bars)
	_, err := features.ComputeOne(fresh(), p, universeOn(p, today))
	must.Fail(t, err, market.Symbol(splitsToday).String(), "overflows")
}
