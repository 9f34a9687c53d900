package service

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
)

func minutesOf(day market.Date, step int) []*dataset.Table {
	var minutes []*dataset.Table
	for _, minute := range simulated.Minutes(day, step).Slices() {
		minutes = append(minutes, minute)
	}
	return minutes
}

func clock(r *run.Run) string { return r.AsOf.Format("15:04") }

func TestEveryBarOfAnyFeedBringsAPreview(t *testing.T) {
	for step, want := range map[int][]string{1: {"09:30", "11:30", "13:01"}, 5: {"09:35", "11:30", "13:05"}, 15: {"09:45", "11:30", "13:15"}} {
		t.Run(fmt.Sprint(step), func(t *testing.T) {
			t.Parallel()
			d, minutes := openDesk(t), minutesOf(today, step)
			d.send(on(dataset.DailyStatus, today))
			for _, minute := range minutes {
				d.send(minute)
			}
			last, previews := d.expect(len(minutes), run.Preview), d.published(run.Preview)
			noon := (len(minutes) - 1) / 2
			if got := []string{clock(previews[0]), clock(previews[noon]), clock(previews[noon+1])}; !slices.Equal(got, want) {
				t.Errorf("got %v", got)
			}
			// Only the VWAP of the minutes differs from the official bars, and that only a little.
			final := batchFinal(t, today)
			if clock(last) != "15:00" || len(last.Degraded) != 0 || !floats.EqualApprox(last.ModelScores["slow"], final.ModelScores["slow"], 1e-6) {
				t.Errorf("got %+v", last.Header)
			}
			d.expect(0, run.Final)
		})
	}
}

func TestPreviewsThatFallBehindSkipToTheNewestButKeepTheClose(t *testing.T) {
	d := openDesk(t)
	d.send(slices.Concat(simulated.On(today, 5), []*dataset.Table{on(dataset.DailyStatus, tomorrow)}, minutesOf(tomorrow, 5)[:6])...)
	if newest := d.expect(2, run.Preview); clock(newest) != "10:00" || clock(d.published(run.Preview)[0]) != "15:00" {
		t.Errorf("got %v", newest.AsOf)
	}
}

func TestALateBarRenewsThePreviewAndARepeatedOneDoesNot(t *testing.T) {
	d, whole, minutes := openDesk(t), openDesk(t), minutesOf(today, 60)
	whole.send(on(dataset.DailyStatus, today), minutes[0], minutes[1])
	stray := minutes[3].Slice(0, 1) // stamped 15:00, hours early
	d.send(on(dataset.DailyStatus, today), minutes[0], minutes[1].Slice(5, minutes[1].Len()), stray)
	if got := d.expect(1, run.Preview); clock(got) != "10:30" {
		t.Fatalf("previewed %s before it was whole", clock(got))
	}
	d.wait(time.Second)
	d.expect(2, run.Preview)
	d.send(minutes[1].Slice(0, 5))
	d.wait(time.Second)
	d.send(minutes[0])
	d.wait(time.Second)
	if d.expect(3, run.Preview).ID != whole.expect(1, run.Preview).ID {
		t.Error("the order of the bars changed the preview")
	}
}

func TestASplitDoesNotLookLikeAFallAndAStockWithoutPreCloseIsUnscored(t *testing.T) {
	plain, split := openDesk(t), openDesk(t)
	status, minute := on(dataset.DailyStatus, today), minutesOf(today, 60)[0]
	plain.send(status, minute)
	want := plain.expect(1, run.Preview)
	stock := want.Symbols[2]
	halved := func(t *dataset.Table) *dataset.Table {
		t = dataset.Concat(t.Schema, t)
		row := slices.Index(t.Ints("symbol"), int64(stock))
		for name, factor := range map[string]float64{"open": 0.5, "high": 0.5, "low": 0.5, "close": 0.5, "pre_close": 0.5, "volume": 2} {
			if column := t.Column(name); column != nil {
				column.Numbers[row] *= factor
			}
		}
		return t
	}
	split.send(status.Filter(func(row int) bool { return status.Ints("symbol")[row] != int64(stock) }), halved(minute))
	got := split.expect(1, run.Preview)
	if slices.Contains(got.Symbols, stock) || !slices.Equal(got.Missing, []market.Symbol{stock}) || !slices.Equal(reasons(got), []run.Reason{run.MissingBars}) {
		t.Errorf("without pre_close: %+v", got.Header)
	}
	split.send(halved(status))
	split.wait(time.Second)
	if got := split.expect(2, run.Preview); !slices.Equal(got.Scores, want.Scores) {
		t.Error("the split moved scores")
	}
}

func TestAHaltedStockKeepsItsBarAndANewListingIsNotScored(t *testing.T) {
	d, minutes := openDesk(t), minutesOf(today, 60)
	halted, listing := market.Symbol(minutes[0].Ints("symbol")[0]), market.NewSymbol(603999, market.SH)
	debut, listed := dataset.NewTable(dataset.MinuteBars), dataset.NewTable(dataset.Securities)
	debut.Append(market.BarEnd(today, 60), listing, 30.0, 30.0, 30.0, 30.0, 100.0, 3000.0, 10.0)
	listed.Append(listing, today)
	d.send(listed, on(dataset.DailyStatus, today), minutes[0], debut, minutes[1].Slice(1, minutes[1].Len()))
	d.wait(time.Second)
	if got := d.expect(2, run.Preview); !slices.Contains(got.Symbols, halted) || slices.Contains(got.Symbols, listing) || len(got.Degraded) != 0 || got.Coverage != 1 {
		t.Errorf("got %+v", got.Header)
	}
}

func TestARestartGoesOnWithTheDaysMinutes(t *testing.T) {
	d, steady, minutes := openDesk(t), openDesk(t), minutesOf(today, 30)
	steady.send(append(minutes[:4:4], on(dataset.DailyStatus, today))...)
	d.send(append(minutes[:3:3], on(dataset.DailyStatus, today))...)
	d.stop()
	d.send()
	d.expect(1, run.Preview)
	if d.send(minutes[3]); d.expect(2, run.Preview).ID != steady.expect(1, run.Preview).ID {
		t.Error("the restart changed the preview")
	}
}

func TestFinalsCanComeFromMinuteBarsLiveAndInBatch(t *testing.T) {
	d := openDesk(t)
	d.Settings.Live.FinalFrom = config.MinuteBars
	batch := copyOf(t, d.Setup)
	for i, day := range []market.Date{today, tomorrow} {
		minutes := minutesOf(day, 60)
		d.send(on(dataset.DailyStatus, day), minutes[0], minutes[1], minutes[2])
		d.wait(time.Hour)
		d.send(minutes[3].Slice(1, minutes[3].Len()))
		d.expect(i, run.Final)
		d.send(minutes[3].Slice(0, 1))
		must.Do(Store(batch.Workspace, append(minutes, on(dataset.DailyStatus, day))...))
		must.Get(FoldMinutes(context.Background(), batch.Workspace, day, day))
		if got := d.expect(i+1, run.Final); got.ID != scoreDay(batch, day).ID || !slices.Equal(reasons(got), []run.Reason{run.FromMinuteBars}) {
			t.Errorf("got %+v", got.Header)
		}
	}
	d.send(on(dataset.DailyBars, today), on(dataset.DailyBars, tomorrow))
	if d.expect(3, run.Final).ID != batchFinal(t, tomorrow).ID {
		t.Error("official bars did not replace the folded ones")
	}
}

func TestOfficialBarsRescueADayWhoseMinutesStop(t *testing.T) {
	d := openDesk(t)
	d.Settings.Live.FinalFrom = config.MinuteBars
	d.send(on(dataset.DailyStatus, today), minutesOf(today, 60)[0])
	if d.send(simulated.On(today, 0)...); d.expect(1, run.Final).ID != batchFinal(t, today).ID {
		t.Error("the final differs from batch")
	}
}

func TestACorrectedMinuteOfAPastDayIsSummedAgain(t *testing.T) {
	d := openDesk(t)
	d.Settings.Live.FinalFrom = config.MinuteBars
	batch := copyOf(t, d.Setup)
	for _, tables := range [][]*dataset.Table{
		{on(dataset.DailyStatus, today), simulated.Minutes(today, 120)},
		{on(dataset.DailyStatus, tomorrow), simulated.Minutes(tomorrow, 120)},
		{edited(minutesOf(today, 120)[1], 4)},
	} {
		d.send(tables...)
		must.Do(Store(batch.Workspace, tables...))
	}
	d.wait(time.Minute)
	must.Get(FoldMinutes(context.Background(), batch.Workspace, today, tomorrow))
	if d.expect(3, run.Final).ID != scoreDay(batch, tomorrow).ID {
		t.Error("the final differs from batch")
	}
}
