package monitor

import (
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/service"
)

func listen(t *testing.T, m *Monitor) string {
	server := must.Get(m.Listen(zap.NewNop()))
	t.Cleanup(func() { _ = server.Close() })
	return server.URL
}

func ask(method, address string, changes ...func(*http.Request)) (status int, body string) {
	request := must.Get(http.NewRequest(method, address, nil))
	for _, change := range changes {
		change(request)
	}
	response := must.Get(http.DefaultClient.Do(request))
	defer response.Body.Close() //nolint:errcheck // only read
	return response.StatusCode, string(must.Get(io.ReadAll(response.Body)))
}

func getJSON[T any](t *testing.T, address string) (value T) {
	t.Helper()
	status, body := ask("GET", address)
	if status != http.StatusOK {
		t.Fatalf("%s: %d %s", address, status, body)
	}
	must.Do(json.Unmarshal([]byte(body), &value))
	return value
}

func TestTheAPIGivesTheRunThatWasAskedFor(t *testing.T) {
	s := newScene(t)
	s.publish(run.Final, friday.Close())
	s.publish(run.Preview, monday.At(10, 0))
	api := listen(t, s.Monitor) + "/api/"
	if got := getJSON[Scores](t, api+"scores"); got.Date != monday || len(got.Rows) != 3 || got.Rows[0].Symbol != stocks[1] {
		t.Errorf("the newest is %+v", got)
	}
	if got := getJSON[Scores](t, api+"scores?kind=final&offset=1&limit=1"); got.Date != friday || len(got.Rows) != 1 || got.Rows[0].Rank != 2 {
		t.Errorf("the last final's second is %+v", got)
	}
	for _, q := range []string{"600000", "sh600000", "浦发"} {
		got := getJSON[Stock](t, api+"stock?q="+url.QueryEscape(q))
		if got.Latest.Rank != 1 || got.Latest.Parts[1].Part != 0.75 || len(got.History) != 1 || *got.History[0].Score != 1 {
			t.Errorf("%s gives %+v", q, got)
		}
	}
	for path, want := range map[string]int{
		"scores?offset=9": 200, "market": 200, "scores?date=2024-09-26": 404, "scores?signal=other": 404, "stock?q=600999": 404,
		"scores?limit=10001": 400, "scores?day=2024-09-27": 400, "scores?date=": 400, "scores?date=1970-01-01": 400, "scores?kind=last": 400,
		"scores?limit=1&limit=2": 400, "stock": 400, "stock?q=" + strings.Repeat("x", 20_000): 431,
	} {
		if status, body := ask("GET", api+path); status != want {
			t.Errorf("%.40s: %d %s", path, status, body)
		}
	}
	if status, _ := ask("POST", api+"scores"); status != http.StatusMethodNotAllowed {
		t.Errorf("a POST gets %d", status)
	}
}

func TestDataNeedsTheTokenAndProbesDoNot(t *testing.T) {
	t.Setenv("DESK_TOKEN", "sesame")
	s := newScene(t)
	s.publish(run.Final, friday.Close())
	s.settings.Monitor.Token.Env = "DESK_TOKEN"
	address := listen(t, s.Monitor)
	for _, path := range []string{"/metrics", "/api/status", "/api/scores", "/api/market", "/api/stock?q=600000"} {
		for header, want := range map[string]int{"": 401, "Bearer ": 401, "Bearer sesam": 401, "sesame": 401, "Bearer sesame": 200} {
			if status, _ := ask("GET", address+path, func(r *http.Request) { r.Header.Set("Authorization", header) }); status != want {
				t.Errorf("%s with %q: %d", path, header, status)
			}
		}
	}
	for path, want := range map[string]int{"/": 200, "/healthz": 200, "/readyz": 503} { // its engine has not started
		if status, _ := ask("GET", address+path); status != want {
			t.Errorf("%s: %d", path, status)
		}
	}
	t.Setenv("DESK_TOKEN", "")
	_, err := s.Listen(zap.NewNop())
	must.Fail(t, err, "monitor.token", "empty")
}

func TestWithoutATokenOnlyThisMachinesNamesAreAnswered(t *testing.T) {
	address := listen(t, newScene(t).Monitor)
	for host, want := range map[string]int{"localhost:9480": 200, "[::1]:9480": 200, "127.0.0.1": 200, "desk.example": 403, "localhost.example:9480": 403} {
		if status, _ := ask("GET", address+"/api/status", func(r *http.Request) { r.Host = host }); status != want {
			t.Errorf("as %s: %d", host, status)
		}
	}
}

func TestOtherMachinesAreLetInOnlyOnPurpose(t *testing.T) {
	for _, address := range []string{":9480", "0.0.0.0:9480", "[::]:9480", "desk.example:9480"} {
		settings := "monitor:\n  listen: '" + address + "'\n"
		_, err := config.Parse([]byte(settings))
		must.Fail(t, err, "monitor.token", "monitor.allow_unauthenticated")
		must.Get(config.Parse([]byte(settings + "  token: {env: DESK_TOKEN}")))
		must.Get(config.Parse([]byte(settings + "  allow_unauthenticated: true")))
	}
}

func TestATakenPortIsAClearError(t *testing.T) {
	second := newScene(t)
	second.settings.Monitor.Listen = strings.TrimPrefix(listen(t, newScene(t).Monitor), "http://")
	_, err := second.Listen(zap.NewNop())
	must.Fail(t, err, second.settings.Monitor.Listen, "--listen", "port 0")
}

func TestABusyMonitorStillAnswersProbesAndRefusesAPileOfRequests(t *testing.T) {
	s := newScene(t)
	address, statuses := listen(t, s.Monitor), make(chan int)
	s.mu.Lock()
	for range maxWaiting + 1 {
		go func() {
			status, _ := ask("GET", address+"/api/status")
			statuses <- status
		}()
	}
	first := <-statuses
	health, _ := ask("GET", address+"/healthz")
	s.Watch.Timed(service.Stage{Name: service.Storing}, time.Second) // what the engine calls must not wait either
	s.mu.Unlock()
	if first != http.StatusTooManyRequests || health != http.StatusOK {
		t.Errorf("the request too many gets %d, and the probe %d", first, health)
	}
	for range maxWaiting {
		<-statuses
	}
}

func TestEachProblemHasItsTextsAndEachAlertItsRunbookLine(t *testing.T) {
	texts := must.Get(web.ReadFile("web/text.js"))
	for _, k := range kinds {
		if !regexp.MustCompile(`'problem\.` + string(k.code) + `': \['.+', '.*\p{Han}.*'\]`).Match(texts) {
			t.Errorf("%s lacks its English or Chinese text", k.code)
		}
	}
	runbook := string(must.Get(os.ReadFile("../docs/monitoring.md")))
	alerts := regexp.MustCompile(`- alert: (\w+)`).FindAllSubmatch(must.Get(os.ReadFile(rulesFile)), -1)
	for _, alert := range alerts {
		if !strings.Contains(runbook, "\n| `"+string(alert[1])+"` |") {
			t.Errorf("the runbook lacks %s", alert[1])
		}
	}
	if lines := strings.Count(runbook, "\n| `Dailyalpha"); lines != len(alerts) {
		t.Errorf("the runbook has %d lines for %d alerts", lines, len(alerts))
	}
}

const rulesFile = "../deploy/prometheus/alerts.yml"
