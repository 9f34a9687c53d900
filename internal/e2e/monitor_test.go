//go:build integration

package e2e

import (
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/rig"
	"github.com/dailyalpha/dailyalpha/internal/stack"
)

// awaitAnswer waits until a path of the dashboard that a process has announced answers well, with some text.
func awaitAnswer(t *testing.T, p *rig.Process, path, text string) {
	t.Helper()
	p.Await(t, "http://")
	address := regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindString(p.Output())
	must.Eventually(t, path+" to say "+text, func() bool {
		response := must.Get(http.Get(address + path))
		defer response.Body.Close() //nolint:errcheck // only read
		return response.StatusCode == http.StatusOK && strings.Contains(string(must.Get(io.ReadAll(response.Body))), text)
	})
}

func TestServeShowsWhatItReadsAndPublishes(t *testing.T) {
	day := simulated.Days[historyDays]
	desk := rig.NewDesk(t, simulated.Until(day-1)...)
	desk.Settings.Kafka, desk.Settings.Sinks = stack.SharedKafka(t).Settings(t), []string{config.KafkaSink}
	engine := desk.Serve()
	awaitAnswer(t, engine, "/readyz", "ok")
	send(t, desk.Feed(true), simulated.On(day, 0)...)
	awaitAnswer(t, engine, "/api/scores?kind=final", day.String())
	awaitAnswer(t, engine, "/metrics", `dailyalpha_stage_seconds_count{of="kafka",stage="send"}`)
	engine.Terminate(t)
}

func TestTheServedDemoHasScoresAndStopsCleanly(t *testing.T) {
	demo := rig.NewDesk(t).Start("demo", "--serve")
	awaitAnswer(t, demo, "/api/scores", `"rank":1,`)
	awaitAnswer(t, demo, "/api/status", `"simulated":true`)
	demo.Terminate(t)
}
