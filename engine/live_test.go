package engine

import (
	"testing"
	"time"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// The drivers' tests cover the rest, through a feed. These need rounds that no honest feed gives on demand.

func liveWithADay() (*Live, Batch) {
	l := NewLive(config.Default(), Progress{}, time.Time{})
	l.Use(panel.New(), 0, nil)
	return l, Batch{Partition: "bars", Table: sim.New(sim.Options{Stocks: 10, Days: 1}).Table(dataset.DailyBars), CaughtUp: true}
}

func TestCaughtUpCountsOnlyInARoundThatBeganAfterTheBars(t *testing.T) {
	l, bars := liveWithADay()
	l.Receive(time.Time{}, []Batch{bars, {Partition: "other", CaughtUp: true}}, true)
	if _, due := l.Next(time.Time{}); due || !l.Expectant(time.Time{}) {
		t.Fatal("the other partition may have been read before the bars were sent")
	}
	l.Receive(time.Time{}, []Batch{{Partition: "bars", CaughtUp: true}, {Partition: "other", CaughtUp: true}}, true)
	if task, _ := l.Next(time.Time{}); task.Opens != bars.Table.Date(0) {
		t.Errorf("got %+v", task)
	}
}

func TestAPartitionThatIsGoneIsNotWaitedFor(t *testing.T) {
	l, bars := liveWithADay()
	l.Receive(time.Time{}, []Batch{bars, {Partition: "deleted"}}, true)
	l.Receive(time.Time{}, []Batch{{Partition: "bars", CaughtUp: true}}, true)
	if task, _ := l.Next(time.Time{}); task.Opens == 0 {
		t.Error("the day did not open")
	}
}
