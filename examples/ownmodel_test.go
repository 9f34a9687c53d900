//go:build integration

// Package examples tests the worked examples as the manual gives them.
package examples

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/rig"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/trainer"
)

var codeBlock = regexp.MustCompile("(?s)```(sh|yaml)\n(.*?)```")

func TestTheManualLeadsFromPyTorchToASignalThatFindsThePlantedEffect(t *testing.T) {
	root, python := must.Get(filepath.Abs("..")), must.Get(trainer.Python())
	simulated := sim.New(sim.Options{Seed: 5, Stocks: 400, Start: market.MustDate("2019-05-06"), Days: 215})
	desk := rig.NewDesk(t, simulated.Until(market.MaxDate)...)
	page := must.Get(os.ReadFile(filepath.Join(root, "docs", "own-models.md")))
	t.Chdir(t.TempDir())
	var said string
	for _, block := range codeBlock.FindAllStringSubmatch(string(page), -1) {
		if block[1] == "yaml" {
			desk.Settings.Signals = must.Get(config.Parse([]byte(block[2]))).Signals
			continue
		}
		for line := range strings.Lines(block[2]) {
			words := strings.Fields(line)
			if words[0] == "dailyalpha" {
				said += desk.Run(words[1:]...).Output()
				continue
			}
			output, err := exec.Command(python, append([]string{filepath.Join(root, words[1])}, words[2:]...)...).CombinedOutput()
			if said += string(output); err != nil {
				t.Fatalf("%v: %s", err, output)
			}
		}
	}
	t.Log(said)
	for _, want := range []string{"--trained-to is 2019-12-13", "independent", "known on 2019-12-30; added the version valid from 2019-12-31", "blend is"} {
		if !strings.Contains(said, want) {
			t.Errorf("nothing says %q", want)
		}
	}
	snapshot := desk.Snapshot()
	blend := must.Get(snapshot.Run(snapshot.Publications[len(snapshot.Publications)-1]))
	if mine := blend.Models[1]; mine.Name != "mine" || mine.ICs < 20 || mine.ICIR < 0.5 || mine.Weight == 0 {
		t.Errorf("on days that it has not seen, the model stands at %+v", mine)
	}
}
