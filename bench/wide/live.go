package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/rig"
	"github.com/dailyalpha/dailyalpha/internal/stack"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

var requests = []string{
	"/", "/healthz", "/readyz", "/api/status", "/metrics", "/api/market", "/api/scores", "/api/scores?limit=10000", "/api/stock?q=600000",
}

const startUp = "serve, start-up"

// sinks are timed by the engine itself, in the metric with these labels.
var sinks = []struct{ job, labels string }{
	{"sink workspace", `of="",stage="store"`}, {"sink Kafka", `of="kafka",stage="send"`}, {"sink ClickHouse", `of="clickhouse",stage="send"`},
}

// live has an engine find the live days waiting in Kafka. Ingest lasts from when it starts to read until it has decoded,
// checked and stored them all, which the last day's final shows.
func (t *trial) live() {
	for _, format := range []string{"json", "arrow"} {
		replay, ingest, last := "replay "+format, "ingest "+format, format == "arrow"
		jobs := []string{replay, ingest}
		if last {
			jobs = append(jobs, startUp)
			for _, path := range requests {
				jobs = append(jobs, "GET "+path)
			}
			for _, sink := range sinks {
				jobs = append(jobs, sink.job)
			}
		}
		if !slices.ContainsFunc(jobs, t.wanted.MatchString) {
			continue
		}
		feed, desk := t.deskIn(feedFolder), t.desk.CopyTo(t.path(format))
		feed.Settings.Kafka = stack.SharedKafka(t).Settings(t)
		desk.Settings.Kafka, desk.Settings.ClickHouse = feed.Settings.Kafka, stack.SharedClickHouse(t).Settings(t)
		desk.Settings.Sinks, desk.Settings.Live.Previews = []string{config.KafkaSink, config.ClickHouseSink}, false
		signal := desk.Settings.Signals[config.DefaultSignal]
		signal.Models = signal.Models[:1] // so that the finals are a small part of the time
		desk.Settings.Signals = map[string]config.Signal{config.DefaultSignal: signal}
		bars, lastDay := 0, t.dates[len(t.dates)-1].String()
		for _, file := range feed.Snapshot().Datasets[dataset.MinuteBars.Name] {
			bars += file.Rows
		}
		t.measure(replay, bars, feed, "replay", "--format", format, "--from", t.dates[t.days].String(), "--to", lastDay)

		engine := desk.Serve()
		started := costSoFar(engine)
		engine.Await(t, lastDay+" 15:00")
		ingested := costSoFar(engine).since(started)
		ingested.input, ingested.bars = bars+t.stocks*warmUp, bars // the finals read a window of each stock
		t.record(ingest, ingested)
		if last {
			started.input = t.stocks
			t.record(startUp, started)
			t.dashboard(engine)
		}
		engine.Terminate(t)
		t.discard(format)
	}
}

// dashboard also reads from the metrics how long the engine's sinks took over a final.
func (t *trial) dashboard(engine *rig.Process) {
	url := regexp.MustCompile(`http://[\d.:]+`).FindString(engine.Output())
	for _, path := range requests {
		const repeats = 20
		began := time.Now()
		t.get(url + path)
		if strings.HasPrefix(path, "/api/st") { // these keep what they read
			t.record("GET "+path+", first", cost{input: t.stocks, wall: time.Since(began)})
		}
		before := costSoFar(engine)
		for range repeats {
			t.get(url + path)
		}
		all := costSoFar(engine).since(before)
		t.record("GET "+path, cost{input: t.stocks, wall: all.wall / repeats, cpu: all.cpu / repeats})
	}
	for _, sink := range sinks {
		var seconds, count float64
		must.Eventually(t, sink.job, func() bool {
			_, rest, _ := strings.Cut(t.get(url+"/metrics"), "stage_seconds_sum{"+sink.labels+"}")
			_, err := fmt.Sscan(rest, &seconds, new(string), &count)
			return err == nil && count >= liveDays
		})
		t.record(sink.job, cost{input: t.stocks, wall: time.Duration(seconds / count * float64(time.Second))})
	}
}

func (t *trial) get(url string) string {
	response := must.Get(http.Get(url)) //nolint:noctx // the server has a time limit
	defer response.Body.Close()         //nolint:errcheck // only read
	body := string(must.Get(io.ReadAll(response.Body)))
	if response.StatusCode != http.StatusOK {
		t.Fatalf("%s: %s: %s", url, response.Status, body)
	}
	return body
}

// costSoFar is that of a process which is still running.
func costSoFar(p *rig.Process) cost {
	const tick = 10 * time.Millisecond
	read := func(file string) string {
		return string(must.Get(os.ReadFile(fmt.Sprintf("/proc/%d/%s", p.Process.Pid, file))))
	}
	var user, system time.Duration
	must.Get(fmt.Sscan(strings.Join(strings.Fields(read("stat"))[13:15], " "), &user, &system))
	var kilobytes float64
	_, peak, _ := strings.Cut(read("status"), "VmHWM:")
	must.Get(fmt.Sscan(peak, &kilobytes))
	return cost{wall: time.Since(p.Started), cpu: (user + system) * tick, megabytes: kilobytes / 1024}
}
