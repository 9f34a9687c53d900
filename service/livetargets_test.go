package service

import (
	"context"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/internal/memfeed"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/market/target"
)

func TestLateHoldingsUnblockAndOnlyChangesGiveNewTargets(t *testing.T) {
	d, held := openFundDesk(t), holdingsOn(today, 1e6, stock(t, 0))
	d.settle(holdingsOn(days[historyDays-1], 1e6), on(dataset.DailyStatus, today), simulated.Minutes(today, 120))
	if len(d.published(run.Preview)) == 0 || len(targetsIn(d.Setup)) > 0 {
		t.Fatal("want previews, and no targets")
	}
	d.settle(simulated.On(today, 0)...)
	blocked := d.receive(1)
	if !slices.Equal(reasonsOf(blocked.Blocked), []target.Reason{target.StaleHoldings}) || len(blocked.Positions) > 0 || blocked.Replaces != "" {
		t.Fatalf("got %+v", blocked.Set)
	}
	must.Eventually(t, "the log", func() bool { return d.logged.FilterMessage("targets are blocked").Len() == 1 })
	if shown := d.Watch.State().Troubles[Stage{Targeting, fund}]; !strings.Contains(shown, "stale_holdings") {
		t.Errorf("the monitor is told %q", shown)
	}

	d.settle(held)
	first := d.receive(2)
	if first.Status != target.Trade || first.Replaces != blocked.ID || first.RunID != d.expect(1, run.Final).ID || first.TradeDate != tomorrow {
		t.Fatalf("got %+v", first.Header)
	}
	if batch := targetsOn(SetupWithFund(t, append(simulated.Until(today), held)...), today); !reflect.DeepEqual(first.Set, batch.Set) {
		t.Errorf("live gives %+v, and batch %+v", first.Set, batch.Set)
	}
	must.Eventually(t, "the monitor to be told", func() bool { return len(d.Watch.State().Troubles) == 0 })

	d.settle(held, holdingsOn(tomorrow, 5e6))
	d.settle(holdingsOn(today, 2e6))
	if corrected := d.receive(3); corrected.Cash != 2e6 || corrected.Replaces != first.ID {
		t.Errorf("got %+v", corrected.Header)
	}
	d.settle(edited(on(dataset.DailyBars, today), 4))
	if corrected := d.receive(4); corrected.RunID != d.expect(2, run.Final).ID {
		t.Errorf("got %+v", corrected.Header)
	}
	must.Do(Store(d.Workspace, holdingsOn(today, 3e6)))
	if d.settle(); d.receive(5).Cash != 3e6 {
		t.Error("an import beside the engine was not followed")
	}
}

func TestABlockedCorrectionWithdrawsTheTargetsBeforeIt(t *testing.T) {
	d, marker := openFundDesk(t), dataset.NewTable(dataset.EndOfDay)
	d.settle(append(simulated.On(today, 0), holdingsOn(today, 1e6))...)
	first := d.receive(1)
	marker.Append(today, on(dataset.DailyBars, today).Len()+1)
	d.settle(marker)
	got := d.receive(2)
	if got.Status != target.Blocked || got.Blocked[0].Reason != target.Degraded || got.Replaces != first.ID ||
		got.RunID != d.expect(2, run.Final).ID || len(got.Positions) > 0 || len(first.Positions) != 5 {
		t.Errorf("got %+v", got.Set)
	}
}

func TestHoldingsThatAreStillArrivingAreNotTradedOn(t *testing.T) {
	d, held := openFundDesk(t), holdingsOn(today, 1e6, stock(t, 0), stock(t, 1))
	d.send(simulated.On(today, 0)...)
	for range 20 { // through checkpoints, and long enough for a complaint
		d.send(held.Slice(1, 3))
		d.wait(quiet - time.Second)
	}
	if d.logged.FilterMessage("waiting for holdings failed").Len() != 1 {
		t.Error("holdings that never settle were not reported")
	}
	d.settle(held.Slice(0, 1))
	if got := d.receive(1); len(slices.DeleteFunc(slices.Clone(got.Positions), func(p target.Position) bool { return p.Held == 0 })) != 2 {
		t.Errorf("got %+v", got.Positions)
	}
}

func TestARestartNeitherLosesNorRepeatsTargets(t *testing.T) {
	feed := slices.Concat(simulated.On(today, 0), simulated.On(tomorrow, 0), []*dataset.Table{holdingsOn(today, 1e6), holdingsOn(tomorrow, 2e6)})
	d := openFundDesk(t)
	d.send(feed...)
	d.expect(2, run.Final)
	d.crashIn.Store(1) // with both finals stored, and neither's targets
	if d.step(); len(targetsIn(d.Setup)) > 0 {
		t.Fatal("the crash came too late")
	}
	d.orders.down.Store(true)
	d.settle()
	must.Eventually(t, "storing", func() bool { return len(targetsIn(d.Setup)) == 2 })
	if d.awaitDelivery(); len(d.out.finals()) < 2 {
		t.Error("the scores waited for the targets' sink")
	}
	d.stop()
	d.orders.down.Store(false)
	d.settle()
	d.receive(2)
	d.stop()
	d.settle()
	d.settle(holdingsOn(tomorrow, 3e6))
	d.receive(3)
	for i, cash := range []float64{1e6, 2e6, 3e6} {
		if got := d.orders.all()[i]; got.Cash != cash || got.Status != target.Trade {
			t.Errorf("set %d is %+v", i, got.Header)
		}
	}
	must.Eventually(t, "nothing to be due", func() bool { return len(must.Get(d.Workspace.Snapshot()).TargetsDue) == 0 })
}

func TestTargetsThatCannotBeStoredAreNotSentAndHoldBackNoScores(t *testing.T) {
	d := openFundDesk(t)
	blocker := filepath.Join(d.Workspace.Dir(), "targets")
	must.Do(os.WriteFile(blocker, nil, 0o600))
	d.settle(append(simulated.On(today, 0), holdingsOn(today, 1e6))...)
	must.Eventually(t, "the failure", func() bool { return d.logged.FilterMessage("making targets failed").Len() > 0 })
	d.send(simulated.On(tomorrow, 0)...)
	if d.awaitDelivery(); len(d.out.finals()) != 2 || len(d.orders.all()) > 0 {
		t.Fatalf("the sink has %d finals and %d sets", len(d.out.finals()), len(d.orders.all()))
	}
	must.Do(os.Remove(blocker))
	d.settle(holdingsOn(days[historyDays+2], 1e6))
	if d.receive(2); d.orders.all()[0].Date != today {
		t.Error("the first day's targets were lost")
	}
}

func TestAStandbyPublishesNoTargetsAndThenOnlyWhatTheSinkLacks(t *testing.T) {
	first, elected := openFundDesk(t), make(chan struct{})
	standby := newFundDesk(t, copyOf(t, first.Setup), first.log, first.orders)
	standby.Elect = electedWhen(elected)
	first.settle(append(simulated.On(today, 0), holdingsOn(today, 1e6))...)
	standby.settle()
	must.Eventually(t, "the standby", func() bool { return len(targetsIn(standby.Setup)) == 1 })
	first.receive(1)
	first.settle(holdingsOn(today, 2e6))
	theirs := first.receive(2)
	first.stop()

	// It is elected with targets older than the desk's, while newer holdings are arriving.
	standby.send(holdingsOn(today, 3e6))
	close(elected)
	must.Eventually(t, "the lead", func() bool { standby.step(); return standby.Watch.State().Publishes })
	standby.wait(quiet)
	if got := standby.receive(3); got.Cash != 3e6 || got.Replaces != theirs.ID {
		t.Errorf("got %+v in place of %s", got.Header, got.Replaces)
	}
}

func TestEachSignalIsStoredBeforeTheNextIsScoredAndACrashBetweenLosesNone(t *testing.T) {
	setup := newSetup(t, simulated.Until(days[historyDays-1])...)
	setup.Settings.Signals = map[string]config.Signal{signal: setup.Settings.Signals[signal], "second": config.NewSignal("slow")}
	d := newDesk(t, setup, &memfeed.Log{})
	d.Watch = NewWatch()
	d.Watch.Timed = func(stage Stage, _ time.Duration) {
		if stage == (Stage{Scoring, "second"}) {
			must.Eventually(t, "the first signal's final", func() bool { return len(d.out.finals()) == 1 })
			runtime.Goexit()
		}
	}
	for _, table := range slices.Concat(simulated.On(today, 0), simulated.On(tomorrow, 0)) {
		must.Do(d.feed.Send(context.Background(), table))
	}
	for d.step(); d.ended != nil; {
		d.step()
	}
	d.Watch = nil
	d.send()
	d.awaitDelivery()
	var got []string
	for _, r := range d.out.finals() {
		got = append(got, r.Date.String()+" "+r.Signal)
	}
	if want := []string{today.String() + " " + signal, today.String() + " second", tomorrow.String() + " " + signal, tomorrow.String() + " second"}; !slices.Equal(got, want) {
		t.Errorf("the sink has %q", got)
	}
}
