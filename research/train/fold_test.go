package train

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/dailyalpha/dailyalpha/features/label"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market"
)

// tenYears has every weekday from 2011 to 2020 but for a week each October and each first of January.
var tenYears = func() Timeline {
	t := Timeline{Next: market.MustDate("2021-01-04")}
	for day := market.MustDate("2011-01-04"); day <= market.MustDate("2020-12-31"); day++ {
		if _, month, date := day.UTC().Date(); !day.IsWeekend() && (month != 10 || date > 7) && (month != 1 || date > 1) {
			t.Days = append(t.Days, day)
		}
	}
	return t
}()

func recipe(of label.Label, years, validationDays int) *Recipe {
	return &Recipe{Name: "m", Label: of, Seeds: 3, Every: 5, Years: years, ValidationDays: validationDays}
}

func knownOn(of label.Label, day market.Date) market.Date {
	known, _ := of.KnownOn(tenYears.calendar(), day)
	return known
}

func TestNoLabelIsKnownAfterTheNextPartBegins(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		of := []label.Label{label.Return5, label.Return10, label.Return20, label.MonthClass}[random.IntN(4)]
		first := tenYears.Days[700] + market.Date(random.IntN(3000)) // holidays too, and dates after the history
		f := must.Get(tenYears.Fold(recipe(of, 2*random.IntN(4), 120*random.IntN(3)), first))
		all := slices.Concat(f.Training, f.Validation)
		if f.LabelsKnownOn != knownOn(of, last(all)) || f.LabelsKnownOn >= first || f.LabelsKnownOn > last(tenYears.Days) {
			t.Fatalf("%s for %s: the label of %s is said to be known on %s", of.Name, first, last(all), f.LabelsKnownOn)
		}
		if len(f.Validation) > 0 && knownOn(of, last(f.Training)) >= f.Validation[0] {
			t.Fatalf("%s for %s: training on %s overlaps validation from %s", of.Name, first, last(f.Training), f.Validation[0])
		}
		// Nor is the gap wider than it must be.
		if next := tenYears.Days.After(last(all), 1)[0]; !of.Monthly && knownOn(of, next) < min(first, tenYears.Next) {
			t.Fatalf("%s for %s: %s could have been used", of.Name, first, next)
		}
	}
}

func TestTheThreeSchemes(t *testing.T) {
	first := market.MustDate("2019-01-02")
	growing := must.Get(tenYears.Fold(recipe(label.Return10, 0, 240), first))
	if growing.Training[0] != tenYears.Days[0] || len(growing.Validation) != 240 {
		t.Errorf("growing: from %s with %d validation days", growing.Training[0], len(growing.Validation))
	}
	if rolling := must.Get(tenYears.Fold(recipe(label.Return20, 5, 240), first)); rolling.Training[0].String() != "2013-12-31" {
		t.Errorf("rolling: from %s", rolling.Training[0])
	}
	monthly := must.Get(tenYears.Fold(recipe(label.MonthClass, 6, 0), first))
	if len(monthly.Training) != 72 || last(monthly.Training).String() != "2018-11-30" || monthly.LabelsKnownOn.String() != "2018-12-31" {
		t.Errorf("monthly: %d months to %s", len(monthly.Training), last(monthly.Training))
	}

	folds := must.Get(tenYears.CrossValidation(monthly.Training, label.MonthClass, 12))
	var validated market.Calendar
	for _, f := range folds {
		if validated = append(validated, f.Validation...); knownOn(label.MonthClass, last(f.Training)) >= f.Validation[0] {
			t.Errorf("training to %s overlaps validation from %s", last(f.Training), f.Validation[0])
		}
	}
	if len(folds) != 12 || !slices.Equal(validated, monthly.Training[5:]) {
		t.Errorf("%d folds validate on %v", len(folds), validated)
	}
	_, err := tenYears.CrossValidation(monthly.Training[:10], label.MonthClass, 12)
	must.Fail(t, err, "lower tune_folds")
	_, err = tenYears.Fold(recipe(label.Return10, 0, 240), tenYears.Days[270])
	must.Fail(t, err, "it needs 282 earlier trading days and has 270")
}

func TestAWalkRefitsOnTheFirstTradingDayOfAYear(t *testing.T) {
	got := tenYears.FirstDates(market.MustDate("2016-10-01"), tenYears.Next, 2)
	if want := (market.Calendar{market.MustDate("2016-10-10"), market.MustDate("2018-01-02"), market.MustDate("2020-01-02")}); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestSeedsTakeOtherDaysAndFoldsTheSame(t *testing.T) {
	r := recipe(label.Return10, 0, 240)
	early, late := must.Get(tenYears.Fold(r, market.MustDate("2017-01-03"))), must.Get(tenYears.Fold(r, market.MustDate("2019-01-02")))
	seen := map[market.Date]int{}
	for seed := range r.Seeds {
		days := tenYears.Sample(early, r, seed).Training
		if !slices.Equal(days, tenYears.Sample(late, r, seed).Training[:len(days)]) || len(days) < len(early.Training)/r.Every {
			t.Errorf("seed %d has %d days, or others than in a later fold", seed, len(days))
		}
		for _, day := range days {
			if seen[day]++; seen[day] > 1 {
				t.Fatalf("%s serves two seeds", day)
			}
		}
	}
}
