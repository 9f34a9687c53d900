//go:build integration

package sink

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/stack"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
)

func TestExampleConsumersPrintEachPublicationOnce(t *testing.T) {
	settings := stack.SharedKafka(t).Settings(t)
	a, b := sample("alpha10", day, run.Final, wholeMarket, 1), sample("alpha10", day, run.Final, wholeMarket, 2)
	for i := range 12 {
		b.ModelScores[fmt.Sprint("shadow", i)] = b.Scores // well over the 1 MB that clients fetch by default
	}
	send(t, kafkaSubject(t, settings).open(), publish(a, 0), publish(b, 1), publish(a, 0), publish(b, 1), publish(a, 2))
	var want strings.Builder
	for _, r := range []*run.Run{a, b, a} {
		fmt.Fprintf(&want, "2024-01-31 alpha10 final %s degraded=[missing_bars]\n", r.ID)
		for rank := range int32(2) {
			i := slices.Index(r.Ranks, rank+1)
			fmt.Fprintf(&want, "%4d %s %v\n", rank+1, r.Symbols[i], r.Scores[i])
		}
	}
	for language, example := range map[string][]string{
		"Go":     {"go", "run", "../examples/topscores"},
		"Python": {cmp.Or(os.Getenv("DAILYALPHA_PYTHON"), "python3"), "../examples/top_scores.py"},
	} {
		t.Run(language, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
			defer cancel()
			command := exec.CommandContext(ctx, example[0], append(example[1:], "--brokers", settings.Brokers[0],
				"--topic", settings.ScoresTopic, "--group", settings.TopicPrefix+language, "--top", "2", "--runs", "3")...)
			var complaints strings.Builder
			command.Stderr, command.WaitDelay = &complaints, time.Second
			got, err := command.Output()
			if strings.Contains(complaints.String(), "ModuleNotFoundError") {
				t.Fatal("set DAILYALPHA_PYTHON to the absolute path of a Python that has examples/requirements.txt")
			}
			if err != nil || string(got) != want.String() {
				t.Fatalf("%v\n%s\ngot\n%swant\n%s", err, &complaints, got, &want)
			}
		})
	}
}

// documented returns the code blocks in one language of docs/outputs.md.
func documented(t *testing.T, language string) (blocks []string) {
	t.Helper()
	page, err := os.ReadFile("../docs/outputs.md")
	must.Do(err)
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}

func TestDocumentedMessageHasTheFieldsOfARealOne(t *testing.T) {
	page := documented(t, "json")[0]
	var example run.Publication
	must.Do(json.Unmarshal([]byte(page), &example))
	must.Do(check(example))
	r := sample("alpha10", day, run.Final, 2, 1)
	r.ModelScores = map[string][]float64{"gru": r.Scores}
	message, err := encodeMessage(publish(r, 0))
	must.Do(err)
	fields := func(text string) []string {
		return slices.Compact(slices.Sorted(slices.Values(regexp.MustCompile(`"\w+":`).FindAllString(text, -1))))
	}
	if got, want := fields(page), fields(string(message)); !slices.Equal(got, want) {
		t.Fatalf("the page has %s, and a message %s", got, want)
	}
}

func TestDocumentedQueriesAnswerTheirQuestions(t *testing.T) {
	d := newDatabase(t, stack.SharedClickHouse(t))
	// Two stocks, of which the first leads when its score is above 0.
	pair := func(date market.Date, kind run.Kind, score float64, published time.Time) run.Publication {
		r := sample("alpha10", date, kind, 2, 1)
		r.Scores, r.Ranks, r.Coverage = []float64{score, 0}, []int32{1, 2}, 0.75
		if score < 0 {
			slices.Reverse(r.Ranks)
		}
		r.Models, r.ModelScores = r.Models[2:3], map[string][]float64{"gru": {2 * score, 0}}
		r.Models[0].Weight, r.ID = 1, fmt.Sprint("run", score)
		return run.Publication{PublishedAt: published, Run: r}
	}
	preview := pair(day+1, run.Preview, 4, epoch)
	preview.AsOf = (day + 1).At(10, 30)
	send(t, d.open(), pair(day-1, run.Final, 1, (day-1).At(15, 5)),
		pair(day, run.Final, 2, day.At(15, 5)), pair(day, run.Final, -3, day.At(18, 0)), preview)

	want := []string{
		"2024-01-31\t1\t600001.SH\t0\n2024-01-31\t2\t600000.SH\t-3",
		"preview\t2024-02-01 10:30:00.000000\t1\t600000.SH\t4\npreview\t2024-02-01 10:30:00.000000\t2\t600001.SH\t0",
		"run-3\t2\t0.75\t['missing_bars']\t['000001.SZ']\t0",
		"2024-01-30\t1\t1\t2\n2024-01-31\t2\t-3\t-6",
		"1\t600000.SH\t2\n2\t600001.SH\t0",
		"2024-01-31\talpha10\t['run2','run-3']",
	}
	queries := documented(t, "sql")
	if len(queries) != len(want) {
		t.Fatalf("the page has %d queries, and this test %d answers", len(queries), len(want))
	}
	for i, query := range queries {
		d.expectRows(query, want[i])
	}
}
