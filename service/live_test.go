package service

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/inference/catalog"
	"github.com/dailyalpha/dailyalpha/ingest/broker"
	"github.com/dailyalpha/dailyalpha/internal/memfeed"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/sink"
)

var (
	today, tomorrow = days[historyDays], days[historyDays+1]
	quiet           = config.Default().Live.Quiet
)

// openDesk has the history up to yesterday.
func openDesk(t *testing.T) *desk {
	return newDesk(t, newSetup(t, simulated.Until(days[historyDays-1])...), &memfeed.Log{})
}

func on(schema *dataset.Schema, day market.Date) *dataset.Table {
	return simulated.Table(schema).Between(day, day)
}

func batchFinal(t *testing.T, day market.Date) *run.Run {
	return scoreDay(newSetup(t, simulated.Until(day)...), day)
}

func TestTheFinalComesWithTheLastExpectedBar(t *testing.T) {
	d, bars := openDesk(t), on(dataset.DailyBars, today)
	d.send(on(dataset.DailyStatus, today), bars.Slice(1, bars.Len()))
	d.expect(0, run.Final)
	d.send(bars.Slice(0, 1))
	if got := d.expect(1, run.Final); got.ID != batchFinal(t, today).ID || got.Coverage != 1 || len(got.Degraded) != 0 {
		t.Errorf("got %+v", got.Header)
	}
}

func TestAfterAQuietSpellTheFinalNamesWhatIsMissing(t *testing.T) {
	d, bars := openDesk(t), on(dataset.DailyBars, today)
	d.send(on(dataset.DailyStatus, today), bars.Slice(1, bars.Len()))
	d.wait(quiet - time.Millisecond)
	d.expect(0, run.Final)
	d.wait(time.Millisecond)
	got := d.expect(1, run.Final)
	if !slices.Equal(got.Missing, []market.Symbol{market.Symbol(bars.Ints("symbol")[0])}) || !slices.Equal(reasons(got), []run.Reason{run.MissingBars}) {
		t.Errorf("got %+v", got.Header)
	}
}

func TestABarThatWasPromisedAndNeverCameDegradesLaterWindows(t *testing.T) {
	d, bars := openDesk(t), on(dataset.DailyBars, today)
	d.send(on(dataset.DailyStatus, today), bars.Slice(1, bars.Len()))
	d.send(simulated.On(tomorrow, 0)...)
	if got := d.expect(2, run.Final); !slices.Equal(reasons(got), []run.Reason{run.BrokenHistory}) {
		t.Errorf("got %+v", got.Header)
	}
	if d.send(bars.Slice(0, 1)); d.expect(3, run.Final).ID != batchFinal(t, tomorrow).ID {
		t.Error("the late bar did not mend it")
	}
}

func TestLowCoverageIsHeldBackUntilTheDayIsPast(t *testing.T) {
	d, bars := openDesk(t), on(dataset.DailyBars, today)
	d.send(bars.Slice(0, bars.Len()*3/4))
	d.wait(time.Hour)
	d.expect(0, run.Final)
	if d.logged.FilterMessage("completing the day failed").Len() != 1 {
		t.Error("no alert was logged")
	}
	d.send(simulated.Minutes(tomorrow, 120))
	if got := d.expect(1, run.Final); !slices.Equal(reasons(got), []run.Reason{run.LowCoverage}) {
		t.Errorf("got %+v", got.Header)
	}
}

func TestAMarkerVouchesForADayOnWhichManyStocksHalt(t *testing.T) {
	d, bars, marker := openDesk(t), on(dataset.DailyBars, today).Slice(0, 25), dataset.NewTable(dataset.EndOfDay)
	marker.Append(today, bars.Len())
	d.send(marker, bars.Slice(0, 24))
	d.expect(0, run.Final)
	d.send(bars.Slice(24, 25))
	if got := d.expect(1, run.Final); len(got.Degraded) != 0 || got.Coverage > 0.8 {
		t.Errorf("got %+v", got.Header)
	}
}

func TestACorrectionIsANewRunAndSoIsItsUndoing(t *testing.T) {
	d, bars := openDesk(t), on(dataset.DailyBars, today)
	d.send(simulated.On(today, 0)...)
	first := d.expect(1, run.Final)
	d.send(bars)
	d.expect(1, run.Final)
	d.send(edited(bars, 4))
	d.expect(2, run.Final)
	d.send(bars.Slice(4, 5))
	if d.expect(3, run.Final).ID != first.ID {
		t.Error("the undone correction did not bring back the first run")
	}
	d.send(simulated.On(tomorrow, 0)...)
	d.send(edited(bars, 4))
	if got := d.expect(5, run.Final); got.Date != tomorrow {
		t.Errorf("a correction of yesterday republished %s", got.Date)
	}
}

func TestALaggingPartitionHoldsTheDayOpen(t *testing.T) {
	d := openDesk(t)
	d.log.Limit = func(p broker.Partition) int {
		if p == (broker.Partition{Topic: "market.daily_bars", ID: 1}) {
			return 0
		}
		return 1000
	}
	d.send(slices.Concat(simulated.On(today, 0), simulated.On(tomorrow, 0))...)
	d.wait(time.Hour)
	d.expect(0, run.Final)
	d.log.Limit = nil
	d.send()
	if d.expect(2, run.Final); d.published(run.Final)[0].ID != batchFinal(t, today).ID {
		t.Error("the first final differs from batch")
	}
}

func TestOfficialBarsThatComeAfterTheNextOpenStillGetTheirFinal(t *testing.T) {
	d := openDesk(t)
	d.send(on(dataset.DailyStatus, today), simulated.Minutes(today, 120))
	d.send(simulated.On(tomorrow, 120)...)
	d.stop()
	d.expect(0, run.Final)
	d.send(on(dataset.DailyBars, today))
	if last := d.expect(2, run.Final); last.ID != batchFinal(t, tomorrow).ID || d.published(run.Final)[0].ID != batchFinal(t, today).ID {
		t.Error("the finals differ from batch")
	}
}

func TestAnEmptyWorkspaceFillsFromAReplay(t *testing.T) {
	source, d := newSetup(t, simulated.Until(today)...), newDesk(t, newSetup(t), &memfeed.Log{})
	d.feed.Arrow = true
	must.Do(Replay{Workspace: source.Workspace, Feed: d.feed, From: days[0], To: today}.Run(context.Background()))
	d.send()
	if got := d.expect(historyDays+1-29, run.Final); got.ID != scoreDay(source, today).ID {
		t.Errorf("got %+v", got.Header)
	}
}

func TestAWorkspaceThatHasEverythingScoresTheDaysThatAreReplayed(t *testing.T) {
	d := newDesk(t, newSetup(t, simulated.Until(market.MaxDate)...), &memfeed.Log{})
	must.Do(Replay{Workspace: d.Workspace, Feed: d.feed, From: today, To: tomorrow}.Run(context.Background()))
	d.send()
	if d.expect(2, run.Final).ID != batchFinal(t, tomorrow).ID {
		t.Error("the final differs from batch")
	}
}

func TestABadRecordGoesToTheRejectsTopicAndIsCounted(t *testing.T) {
	d := openDesk(t)
	d.send(simulated.On(today, 0)...)
	must.Do(d.log.Produce(context.Background(), "market.daily_bars", []broker.Record{{Value: []byte("{oops")}}))
	d.send()
	d.stop()
	var got rejectMessage
	must.Do(json.Unmarshal(d.log.Messages(broker.Partition{Topic: "alpha.rejects"})[0].Value, &got))
	if got.Reason != dataset.Malformed || got.Message != "{oops" || got.Topic != "market.daily_bars" || must.Get(d.Workspace.Snapshot()).Feed.Refused[dataset.Malformed] != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestAnImportBesideTheEngineIsACorrection(t *testing.T) {
	d := openDesk(t)
	d.send(simulated.On(today, 0)...)
	must.Do(Store(d.Workspace, edited(on(dataset.DailyBars, days[historyDays-5]), 4)))
	d.wait(2 * time.Second)
	if d.expect(2, run.Final).ID != scoreDay(copyOf(t, d.Setup), today).ID {
		t.Error("the corrected final differs from batch")
	}
}

func TestModelsChangeOnlyBetweenDays(t *testing.T) {
	d := openDesk(t)
	versionOn := func(day int) market.Date {
		d.send(simulated.On(days[day], 0)...)
		finals := d.published(run.Final)
		return finals[len(finals)-1].Models[1].Version
	}
	versionOn(historyDays)
	addModel(t, d.Setup, "slow", today, toy{"ago": 9})
	if d.send(edited(on(dataset.DailyBars, today), 4)); d.expect(2, run.Final).Models[1].Version != longAgo {
		t.Error("the model changed within the day")
	}
	if versionOn(historyDays+1) != today {
		t.Error("the new version was not picked up")
	}
	addModel(t, d.Setup, "slow", tomorrow, toy{"fails_probes": 1})
	if versionOn(historyDays+2) != today || d.logged.FilterMessageSnippet("refused").Len() != 1 {
		t.Error("a bundle that fails its probes did not leave the old one serving")
	}
	must.Do(catalog.Retire(d.Workspace.ModelsDir(), "slow", today))
	if versionOn(historyDays+3) != longAgo {
		t.Error("retiring did not roll back")
	}
	if d.stop(); d.Runtime.(*toyRuntime).open.Load() != 0 {
		t.Error("models were left open")
	}
}

func TestASinkThatIsDownDelaysNothingAndCatchesUp(t *testing.T) {
	d := openDesk(t)
	down := &memorySink{name: config.ClickHouseSink, fail: func(run.Publication) error { return errors.New("down") }}
	d.Sinks = []sink.Sink{down, d.out}
	d.send(simulated.On(today, 0)...)
	d.send(simulated.On(tomorrow, 0)...)
	must.Eventually(t, "the sink that is up", func() bool { return len(d.out.finals()) == 2 })
	down.failWith(nil)
	if d.awaitDelivery(); len(down.finals()) != 2 {
		t.Errorf("it got %d finals", len(down.finals()))
	}
}

func TestARunThatCannotBeStoredIsNotSentAndNotLost(t *testing.T) {
	d := openDesk(t)
	d.send()
	blocker := filepath.Join(d.Workspace.Dir(), "runs")
	must.Do(os.WriteFile(blocker, nil, 0o600))
	go func() {
		must.Eventually(t, "the failure", func() bool { return d.logged.FilterMessage("storing failed").Len() > 0 })
		if len(d.out.finals()) > 0 {
			t.Error("a run was sent before it was stored")
		}
		must.Do(os.Remove(blocker))
	}()
	d.send(simulated.On(today, 0)...)
	if d.awaitDelivery(); len(d.out.finals()) != 1 {
		t.Error("the run was not sent")
	}
}

func TestOneWorkspaceHasOneEngine(t *testing.T) {
	d := openDesk(t)
	d.send()
	must.Fail(t, newDesk(t, d.Setup, d.log).Run(context.Background()), "another engine is serving")
}
