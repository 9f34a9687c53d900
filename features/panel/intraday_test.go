package panel_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

var (
	minuteMarket = sim.New(sim.Options{Seed: 2, Stocks: 12, Days: 3})
	minuteDay    = minuteMarket.Days[1]
)

func holding(tables ...*dataset.Table) *panel.Panel {
	p := panel.New()
	for _, t := range tables {
		p.Apply(t)
	}
	return p
}

func minuteDigest(p *panel.Panel) uint64 {
	return p.Digest(dataset.MinuteBars, market.Calendar{minuteDay})
}

func TestStepsAddUpToTheDailyBarWithTheAuction(t *testing.T) {
	in := must.Get(holding(minuteMarket.Minutes(minuteDay, 1)).Intraday(minuteDay, 120))
	bars := holding(minuteMarket.Table(dataset.DailyBars)).Bars(minuteDay)
	if !slices.Equal(in.Symbols, bars.Symbols) || in.Gaps != 0 {
		t.Fatalf("%d stocks and %d gaps", len(in.Symbols), in.Gaps)
	}
	for s := range in.Symbols {
		am, pm := in.Steps[0][s].Values(), in.Steps[1][s].Values()
		got, want := [4]float64{am[0], max(am[1], pm[1]), min(am[2], pm[2]), pm[3]}, [4]float64{bars.Open[s], bars.High[s], bars.Low[s], bars.Close[s]}
		if share := (am[4] + pm[4]) / bars.Volume[s]; got != want || share < 1-1e-5 || share > 1+1e-5 {
			t.Errorf("the halves make %v with %v of the volume, want %v", got, share, want)
		}
	}
}

func TestASummaryStandsInForItsMinuteBars(t *testing.T) {
	bars := minuteMarket.Minutes(minuteDay, 1)
	raw, p := holding(bars), holding(bars)
	p.Summarise(bars, 5)
	p.Forget(dataset.MinuteBars, func(market.Date) bool { return true })
	if !reflect.DeepEqual(must.Get(p.Intraday(minuteDay, 5)), must.Get(raw.Intraday(minuteDay, 5))) || minuteDigest(p) != minuteDigest(raw) {
		t.Error("the summary differs from the bars")
	}
	_, err := p.Intraday(minuteDay, 15)
	must.Fail(t, err, "loaded in steps of 5")

	p.Apply(bars.Slice(0, 1))
	if p.IsSummarised(minuteDay) || !slices.Equal(p.OutdatedSummaries(), market.Calendar{minuteDay}) || minuteDigest(p) == minuteDigest(raw) {
		t.Error("a late bar did not outdate the summary")
	}
	if p.ForgetSummaries(func(market.Date) bool { return true }); len(p.OutdatedSummaries()) > 0 {
		t.Error("the summary was not forgotten")
	}
}

func TestAPreviewSeesNoLaterMinutes(t *testing.T) {
	bars, end := minuteMarket.Minutes(minuteDay, 1), minuteDay.At(13, 7)
	times := bars.Ints("time")
	early, late := holding(bars.Filter(func(row int) bool { return times[row] <= end.Unix() })).Until(end), holding(bars)
	late.Summarise(bars, 5)
	in := must.Get(late.Until(end).Intraday(minuteDay, 5))
	if len(in.Steps) != 25 || !reflect.DeepEqual(in, must.Get(early.Intraday(minuteDay, 5))) || minuteDigest(late.Until(end)) != minuteDigest(early) {
		t.Errorf("later bars changed a preview of %d steps", len(in.Steps))
	}
	if minuteDigest(early) == minuteDigest(early.Until(minuteDay.At(13, 10))) {
		t.Error("the digest ignores that another step has ended")
	}
}

func TestAFeedCoarserThanTheStepIsRefused(t *testing.T) {
	p := holding(minuteMarket.Minutes(minuteDay, 15), minuteMarket.Minutes(minuteDay, 1).Slice(20, 21)) // and one stray bar
	_, err := p.Intraday(minuteDay, 5)
	must.Fail(t, err, "15 minutes long", "minute_step to 15")
	if in := must.Get(p.Intraday(minuteDay, 15)); len(in.Steps) != 16 || in.Gaps != 0 {
		t.Errorf("%d steps with %d gaps", len(in.Steps), in.Gaps)
	}
}

func TestDigestsCoverTheDaysAndNotTheirFuture(t *testing.T) {
	days := minuteMarket.Days[:2]
	for _, schema := range []*dataset.Schema{dataset.IndexStates, dataset.OptionQuotes} {
		until := func(day market.Date) *panel.Panel { return holding(minuteMarket.Table(schema).Between(0, day)) }
		yesterday, today, tomorrow := until(days[0]), until(days[1]), until(market.MaxDate)
		if today.Digest(schema, days) != tomorrow.Digest(schema, days) || today.Digest(schema, days) == yesterday.Digest(schema, days) {
			t.Errorf("the digest of %s does not end with its days", schema.Name)
		}
		preview := today.Until(minuteDay.Close()).Digest(schema, days)
		if preview != yesterday.Until(minuteDay.Close()).Digest(schema, days) || preview == yesterday.Digest(schema, days) {
			t.Errorf("a preview's digest of %s must ignore the day's own records, and differ from a final's", schema.Name)
		}
	}
}
