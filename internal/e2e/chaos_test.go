//go:build integration && linux

package e2e

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/rig"
	"github.com/dailyalpha/dailyalpha/internal/stack"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/store"
)

const kills = 50

// partialRuns counts the publications whose rows in the view are not exactly their stocks, once each.
const partialRuns = `SELECT count() FROM (
	SELECT date, kind, published_at, count() AS rows, uniqExact(symbol) AS symbols FROM scores_latest GROUP BY date, kind, published_at
) AS shown JOIN runs_history USING (date, kind, published_at) WHERE rows != stocks OR symbols != stocks`

func TestCrashesAndOutagesLoseNoFinal(t *testing.T) {
	kafka, clickHouse := stack.NewKafka(t, stack.KafkaOptions{}), stack.NewClickHouse(t)
	days := simulated.Days[historyDays:]
	want := batchFinals(rig.NewDesk(t, simulated.Until(market.MaxDate)...), days[0], days[len(days)-1])
	disk, canFill := smallDisk(t)
	desk := connect(t, rig.NewDesk(t, simulated.Until(days[0]-1)...), kafka, clickHouse).CopyTo(disk)
	feed, listener := desk.Feed(true), desk.Listen(t)
	nextDay := func() string {
		day := days[0]
		send(t, feed, simulated.On(day, 60)...)
		days = days[1:]
		return want[day.String()].ID
	}
	requireWhole := func() {
		t.Helper()
		if n := strings.TrimSpace(clickHouse.Query(t, desk.Settings.ClickHouse.Database, partialRuns)); n != "0" {
			t.Fatalf("the view shows %s runs in part or twice", n)
		}
	}
	onKafka := func(id string) { listener.Await(t, "a final", func(m rig.Message) bool { return m.ID == id }) }

	// Each kill lands at a random moment of about the time that starting and scoring a day take on this machine.
	engine := desk.Serve()
	onKafka(nextDay())
	engine.Terminate(t)
	id := nextDay()
	began := time.Now()
	engine = desk.Serve()
	startUp := time.Since(began)
	onKafka(id)
	work, random := time.Since(began)-startUp, rand.New(rand.NewPCG(1, 1))
	for kill := range kills {
		engine.Kill()
		requireWhole()
		if kill%2 == 0 && len(days) > 5 {
			nextDay()
		}
		if engine = desk.Start("serve"); kill%5 == 0 {
			time.Sleep(time.Duration(random.Int64N(int64(startUp))))
		} else {
			engine.Await(t, "\tserving")
			time.Sleep(time.Duration(random.Int64N(int64(work * 3 / 2))))
		}
	}
	engine.Await(t, "\tserving")

	kafka.Kill(t)
	engine.Await(t, "reading Kafka failed")
	kafka.Start(t)
	onKafka(nextDay())

	// The engine serves Kafka through ClickHouse's outage, even if it must start during it.
	clickHouse.Kill(t)
	onKafka(nextDay())
	engine.Kill()
	engine = desk.Serve()
	onKafka(nextDay())
	clickHouse.Start(t)

	if canFill {
		filler := filepath.Join(disk, "filler")
		if err := os.WriteFile(filler, make([]byte, diskBytes), 0o600); !errors.Is(err, syscall.ENOSPC) {
			t.Fatalf("filling the disk gave %v", err)
		}
		id := nextDay()
		engine.Await(t, "no space left on device")
		if requireWhole(); len(listener.Finals()) > len(want)-len(days)-1 {
			t.Error("a final was sent that could not be stored")
		}
		must.Do(os.Remove(filler))
		onKafka(id)
	}
	for len(days) > 0 {
		nextDay()
	}
	requireFinals(t, want, desk, listener, clickHouse)
	requireWhole()
	engine.Terminate(t)
	history := must.Get(service.LoadHistory(store.Open(desk.Dir)))
	for _, p := range service.Finals(history, 0, market.MaxDate, false) {
		if p.RunID != want[p.Date.String()].ID {
			t.Errorf("the workspace's final of %s differs from batch", p.Date)
		}
	}
}

const diskBytes = 64 << 20

// smallDisk returns a folder on a disk of its own that can really be filled, where mounting one is allowed.
func smallDisk(t *testing.T) (dir string, small bool) {
	dir = t.TempDir()
	if err := syscall.Mount("tmpfs", dir, "tmpfs", 0, "size=64m"); err != nil {
		t.Logf("the full disk is not tried, as no disk can be mounted: %v", err)
		return dir, false
	}
	t.Cleanup(func() { must.Do(syscall.Unmount(dir, 0)) })
	return dir, true
}
