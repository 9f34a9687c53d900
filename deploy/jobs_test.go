//go:build integration

package deploy

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dailyalpha/dailyalpha/inference/catalog"
	"github.com/dailyalpha/dailyalpha/inference/inferencetest"
	"github.com/dailyalpha/dailyalpha/inference/ortlib"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/rig"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/internal/stack"
	"github.com/dailyalpha/dailyalpha/market"
)

// cluster runs a release's jobs as local processes, with a folder for each volume.
type cluster struct {
	release
	t       *testing.T
	shared  string
	engines map[string]*rig.Desk // by claim
}

var simulated = sim.New(sim.Options{Seed: 1, Stocks: 60, Start: market.MustDate("2021-06-01"), Days: 160})

func newCluster(t *testing.T, values ...string) cluster {
	history := simulated.Until(market.MaxDate)
	return cluster{render(t, values...), t, t.TempDir(), map[string]*rig.Desk{
		"workspace-desk-0": rig.NewDesk(t, history...), "workspace-desk-1": rig.NewDesk(t, history...),
	}}
}

// run runs each index of a job in turn, and returns what they print.
func (c cluster) run(kind, nameEnd string) (printed string) {
	c.t.Helper()
	job := c.find(kind, nameEnd)
	container := job.pod().Containers[0]
	local := strings.NewReplacer("/shared/", c.shared+"/").Replace
	for index := range max(job.Spec.Completions, 1) {
		command := exec.Command("env", "PATH="+filepath.Dir(rig.Binary())+":"+os.Getenv("PATH"),
			ortlib.Variable+"="+inferencetest.Library(c.t), fmt.Sprint("JOB_COMPLETION_INDEX=", index))
		for _, variable := range container.Env {
			command.Args = append(command.Args, variable.Name+"="+local(variable.Value))
		}
		for _, arg := range container.Command {
			command.Args = append(command.Args, local(arg))
		}
		command.Dir = c.t.TempDir()
		if claim := job.pod().volume("workspace"); claim != "" {
			command.Dir = c.engines[claim].Dir
		}
		write(command.Dir, c.filesOf(job.pod()))
		printed += output(c.t, command)
	}
	return printed
}

func TestABackfillByYearSendsEachDayOnceAndAsAnEngineScoresIt(t *testing.T) {
	clickHouse := stack.SharedClickHouse(t)
	server := clickHouse.Settings(t)
	c := newCluster(t, "backfill.from=2021-12-29,backfill.to=2022-01-05,backfill.signals={gru}",
		fmt.Sprintf("settings.clickhouse.addresses={%s},settings.clickhouse.database=%s", server.Addresses[0], server.Database),
		"settings.clickhouse.user=default,settings.clickhouse.password.file=")
	engine := c.engines["workspace-desk-0"]
	engine.Run("score", "--signal", "gru", "--from", "2021-12-29", "--to", "2022-01-05")
	var want []string
	for _, p := range engine.Snapshot().Publications {
		want = append(want, p.RunID)
	}

	c.run("Job", "-copy")
	c.run("Job", "-score")
	got := strings.Fields(clickHouse.Query(t, server.Database, "SELECT run_id FROM runs_latest ORDER BY date"))
	if jobs := c.find("Job", "-score").Spec.Completions; jobs != 2 || len(want) < 4 || !slices.Equal(got, want) {
		t.Errorf("%d jobs sent %v, want %v", jobs, got, want)
	}
	if verdict := c.run("CronJob", "-verify-0"); !strings.Contains(verdict, "the same, bit for bit") {
		t.Error(verdict)
	}
}

func TestEveryFoldsBundleReachesBothEngines(t *testing.T) {
	c := newCluster(t, "train.from=2021-12-20,train.to=2022-01-07,train.models={gbdt}",
		"settings.train.seeds=1,settings.train.validation_days=10,settings.train.every=2,settings.train.models.gbdt.params.trees=5")
	c.run("Job", "-copy")
	c.run("Job", "-fit")
	if again := c.run("Job", "-fit"); again != "" {
		t.Errorf("a job that was tried again fitted again: %s", again)
	}
	c.run("Job", "-deliver-0")
	c.run("Job", "-deliver-1")
	var hashes []string
	for _, engine := range c.engines {
		for _, v := range must.Get(catalog.ReadOver(filepath.Join(engine.Dir, "models"), nil)).Versions() {
			hashes = append(hashes, fmt.Sprint(v.FirstDate, " ", must.Get(v.Open()).Hash))
		}
	}
	if len(hashes) != 4 || !slices.Equal(hashes[:2], hashes[2:]) {
		t.Errorf("the engines have %v", hashes)
	}
}
