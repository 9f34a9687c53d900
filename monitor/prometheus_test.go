//go:build integration

package monitor

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/dailyalpha/dailyalpha/internal/must"
)

func promtool(t *testing.T, stdin string, args ...string) {
	t.Helper()
	cmd := exec.Command("promtool", args...)
	cmd.Stdin = strings.NewReader(stdin)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("promtool %v: %v\n%s", args, err, out)
	}
}

func TestTheRulesFireOnlyOnDuty(t *testing.T) {
	t.Parallel()
	promtool(t, "", "test", "rules", "../deploy/prometheus/alerts_test.yml", "../deploy/prometheus/alerts_outage_test.yml")
}

// startPrometheus scrapes an engine with the shipped rules, and returns what counts the series of a query.
func startPrometheus(t *testing.T, target string) func(query string) int {
	dir := t.TempDir()
	hurried := regexp.MustCompile(`interval: \w+`).ReplaceAll(must.Get(os.ReadFile(rulesFile)), []byte("interval: 1s"))
	must.Do(os.WriteFile(filepath.Join(dir, "alerts.yml"), hurried, 0o600))
	must.Do(os.WriteFile(filepath.Join(dir, "prometheus.yml"), fmt.Appendf(nil, `
global: {scrape_interval: 1s, evaluation_interval: 1s}
rule_files: [alerts.yml]
scrape_configs: [{job_name: dailyalpha, authorization: {credentials: %s}, static_configs: [{targets: [%q]}]}]
`, token, target), 0o600))
	log := must.Get(os.Create(filepath.Join(dir, "log")))
	cmd := exec.Command("prometheus", "--config.file=prometheus.yml", "--storage.tsdb.path=data", "--web.listen-address=127.0.0.1:0")
	cmd.Dir, cmd.Stderr = dir, log
	must.Do(cmd.Start())
	t.Cleanup(func() { _, _, _ = cmd.Process.Kill(), cmd.Wait(), log.Close() })
	var address [][]byte
	must.Eventually(t, "Prometheus", func() bool {
		said := must.Get(os.ReadFile(log.Name()))
		address = regexp.MustCompile(`"Listening on".* address=(\S+)`).FindSubmatch(said)
		return address != nil && strings.Contains(string(said), "Server is ready")
	})
	return func(query string) int {
		type answer struct{ Data struct{ Result []any } }
		return len(getJSON[answer](t, fmt.Sprintf("http://%s/api/v1/query?query=%s", address[1], url.QueryEscape(query))).Data.Result)
	}
}

// grafanaQueries returns those of the panels and of the variables.
func grafanaQueries() (queries []string) {
	var dashboard struct {
		Templating struct{ List []struct{ Query string } }
		Panels     []struct{ Targets []struct{ Expr string } }
	}
	must.Do(json.Unmarshal(must.Get(os.ReadFile("../deploy/grafana/dailyalpha.json")), &dashboard))
	for _, variable := range dashboard.Templating.List {
		queries = append(queries, regexp.MustCompile(`^label_values\((.+), (\w+)\)$`).ReplaceAllString(variable.Query, `count by ($2) ($1)`))
	}
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			queries = append(queries, target.Expr)
		}
	}
	return queries
}

func TestPrometheusHasAllThatTheRulesAndGrafanaAskFor(t *testing.T) {
	t.Parallel()
	r := startReplay(t)
	target := strings.TrimPrefix(r.server.URL, "http://")
	series := startPrometheus(t, target)
	r.playUntil(10, 0)
	must.Eventually(t, "a healthy scrape", func() bool {
		return series(fmt.Sprintf("dailyalpha_run_timestamp_seconds == %d and dailyalpha_verdict == 0", r.clock.Load())) == 2
	})
	// The rules are evaluated after the scrape, so an alert from while the feed was being read can still be pending.
	must.Eventually(t, "a healthy engine without alerts", func() bool { return series("ALERTS") == 0 })
	if status, body := ask("GET", r.server.URL+"/readyz"); status != http.StatusOK {
		t.Errorf("a healthy engine is %s", body)
	}
	r.clock.Store(r.today.At(10, 30).Unix())
	must.Eventually(t, "the alert", func() bool { return series(`ALERTS{alertname="DailyalphaFeedStalled"}`) == 1 })
	must.Eventually(t, "the shifts", func() bool { return series("instance:dailyalpha_needed:bool") == 1 })

	selectors := regexp.MustCompile(`[\w:]*dailyalpha_[\w:]+(\{.*?\})?`).FindAllString(string(must.Get(os.ReadFile(rulesFile))), -1)
	panels := grafanaQueries()
	if len(selectors) == 0 || len(panels) == 0 {
		t.Fatal("the files have no queries")
	}
	for _, query := range append(selectors, panels...) {
		if series(strings.NewReplacer("$instance", target, "$signal", signal).Replace(query)) == 0 {
			t.Errorf("%s gives nothing", query)
		}
	}
	_, metrics := ask("GET", r.server.URL+"/metrics", func(r *http.Request) { r.Header.Set("Authorization", "Bearer "+token) })
	promtool(t, metrics, "check", "metrics")

	r.clock.Store(r.today.At(12, 0).Unix())
	must.Eventually(t, "lunch", func() bool {
		return series("ALERTS") == 0 && series(`dailyalpha_problem{problem="feed_stalled"} == 1`) == 1
	})
}
