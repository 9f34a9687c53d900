package service

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features/label"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/sink"
)

func without(tables []*dataset.Table, schemas ...*dataset.Schema) []*dataset.Table {
	return slices.DeleteFunc(tables, func(t *dataset.Table) bool { return slices.Contains(schemas, t.Schema) })
}

func TestLaterDataAndAnotherStartLeaveScoresAlone(t *testing.T) {
	for name, absent := range map[string][]*dataset.Schema{
		"with reference data": nil,
		"from bars alone":     {dataset.Calendar, dataset.Securities, dataset.DailyStatus, dataset.Names},
	} {
		t.Run(name, func(t *testing.T) {
			whole := newSetup(t, without(simulated.Until(market.MaxDate), absent...)...)
			fresh := copyOf(t, whole)
			want := must.Get(score(whole, days[70], 0))
			for _, d := range []int{70, 83, 110} {
				day := days[d]
				upToThen := newSetup(t, without(simulated.Until(day), absent...)...)
				for how, got := range map[string]*run.Run{
					"without later data": scoreDay(upToThen, day), "alone": scoreDay(copyOf(t, fresh), day), "from the cache": scoreDay(whole, day),
				} {
					if got.ID != want[day].ID || !slices.Equal(got.Scores, want[day].Scores) {
						t.Errorf("%s differs %s", day, how)
					}
				}
			}
			if n := len(must.Get(whole.Workspace.Snapshot()).Publications); n != 50 {
				t.Errorf("scoring again published again: %d publications", n)
			}
		})
	}
}

func TestTheVoteWeighsOnlyICsKnownOnTheDay(t *testing.T) {
	const today = 80
	setup := newSetup(t, simulated.Until(market.MaxDate)...)
	addModel(t, setup, "slow", days[today-14], toy{"ago": 25}) // carries on the ICs of the version before it
	runs := must.Get(score(setup, days[today-18], days[today]))
	ics := map[string][]float64{}
	must.Do((&Export{Workspace: setup.Workspace, Settings: setup.Settings, From: days[today-18], To: days[today-11],
		Emit: func(labels *dataset.Table) error {
			r := runs[labels.Date(0)]
			for model, all := range r.ModelScores {
				var scores []float64
				for _, symbol := range labels.Ints("symbol") {
					scores = append(scores, all[slices.Index(r.Symbols, market.Symbol(symbol))])
				}
				ics[model] = append(ics[model], crosssection.Spearman(scores, labels.Numbers("label")))
			}
			return nil
		}}).Labels(context.Background(), label.Return10))
	icir := func(model string) float64 { return stat.Mean(ics[model], nil) / stat.StdDev(ics[model], nil) }
	for _, m := range runs[days[today]].Models {
		weight := max(icir(m.Name), 0) / (max(icir("fast"), 0) + max(icir("slow"), 0))
		if m.ICs != 8 || math.Abs(m.ICIR-icir(m.Name)) > 1e-12 || !(math.Abs(m.Weight-weight) < 1e-12) {
			t.Errorf("got %+v, want ICIR %v and weight %v", m, icir(m.Name), weight)
		}
	}
	if was, now := runs[days[today-15]].Models[1].Version, runs[days[today-14]].Models[1].Version; was != longAgo || now != days[today-14] {
		t.Errorf("the version goes from %s to %s", was, now)
	}
}

func TestTheEqualVoteIsTheStandardisedMean(t *testing.T) {
	setup := newSetup(t, simulated.Until(days[historyDays])...)
	vote := config.NewSignal("fast", "slow")
	vote.Vote = config.EqualVote
	setup.Settings.Signals[signal] = vote
	r := scoreDay(setup, days[historyDays])
	sum := make([]float64, len(r.Scores))
	for s := range sum {
		sum[s] = r.ModelScores["fast"][s] + r.ModelScores["slow"][s]
	}
	mean, deviation := stat.MeanStdDev(sum, nil)
	for s, got := range r.Scores {
		if math.Abs(got-(sum[s]-mean)/deviation) > 1e-12 || r.Ranks[s] == 1 && got != slices.Max(r.Scores) {
			t.Fatalf("%s scores %v at rank %d", r.Symbols[s], got, r.Ranks[s])
		}
	}
}

func TestACorrectionRefillsTheCachedICs(t *testing.T) {
	setup := newSetup(t, simulated.Until(days[80])...)
	before := scoreDay(setup, days[80])
	// This day is in no window of today's, but it is in those of the days whose ICs are cached.
	old := simulated.Table(dataset.DailyBars).Between(days[45], days[45])
	correction := dataset.Concat(dataset.DailyBars, edited(old, 3), edited(old, 9), edited(old, 20))
	must.Do(Store(setup.Workspace, correction))
	got, want := scoreDay(setup, days[80]), scoreDay(newSetup(t, append(simulated.Until(days[80]), correction)...), days[80])
	if got.ID != want.ID || got.Models[0].ICIR == before.Models[0].ICIR && got.Models[1].ICIR == before.Models[1].ICIR {
		t.Errorf("before %+v\nafter  %+v\nwant   %+v", before.Models, got.Models, want.Models)
	}
}

func TestAModelThatFailsIsLeftOutAndNamed(t *testing.T) {
	for fault, cause := range map[string]string{"nan": "NaN", "constant": "the same score"} {
		setup := newSetup(t, simulated.Until(days[historyDays])...)
		addModel(t, setup, "slow", days[historyDays], toy{fault: 1})
		r := scoreDay(setup, days[historyDays])
		if len(r.Models) != 1 || r.Models[0].Weight != 1 || !slices.Equal(reasons(r), []run.Reason{run.ModelLeftOut}) || !strings.Contains(r.Degraded[0].Detail, cause) {
			t.Errorf("%s: %+v", fault, r.Header)
		}
	}
}

func TestAStrayRecordIsNotTheLatestDay(t *testing.T) {
	stray := simulated.Table(dataset.DailyBars).Between(days[100], days[100]).Slice(0, 1)
	if runs := must.Get(score(newSetup(t, append(simulated.Until(days[historyDays]), stray)...), 0, 0)); len(runs) != 1 || runs[days[historyDays]] == nil {
		t.Errorf("got %v", runs)
	}
}

func TestAVoteShortOfHistorySaysSo(t *testing.T) {
	if r := scoreDay(newSetup(t, simulated.Until(days[35])...), days[35]); !slices.Equal(reasons(r), []run.Reason{run.ShortHistory}) || r.Models[0].Weight != 0.5 {
		t.Errorf("got %+v", r.Header)
	}
}

func TestAFailedBatchSaysWhyAndPublishesNothing(t *testing.T) {
	for cause, prepare := range map[string]func(Setup) (from, to market.Date){
		"too little history for 2024-01-16":         func(Setup) (_, _ market.Date) { return days[10], 0 },
		"no daily bars for 2024-03-13":              func(Setup) (_, _ market.Date) { return 0, days[historyDays+1] },
		"no trading day from 2024-03-02 to 2024-03": func(Setup) (_, _ market.Date) { return market.MustDate("2024-03-02"), market.MustDate("2024-03-03") },
		"model fast 2023-01-03": func(s Setup) (_, _ market.Date) {
			must.Do(os.WriteFile(filepath.Join(s.Workspace.ModelsDir(), "fast", longAgo.String(), "graph.onnx"), []byte("rot"), 0o600))
			return 0, 0
		},
		"no model may score 2024-03-12: the earliest is valid from 2024-03-13": func(s Setup) (_, _ market.Date) {
			addModel(t, s, "late", days[historyDays+1], toy{})
			s.Settings.Signals[signal] = config.NewSignal("late")
			return 0, 0
		},
		`has "fats"`: func(s Setup) (_, _ market.Date) {
			s.Settings.Signals[signal] = config.NewSignal("fats", "slow")
			return 0, 0
		},
	} {
		setup := newSetup(t, simulated.Until(days[historyDays])...)
		from, to := prepare(setup)
		_, err := score(setup, from, to)
		must.Fail(t, err, cause)
		if published := must.Get(setup.Workspace.Snapshot()).Publications; len(published) != 0 {
			t.Errorf("%s: published %v", cause, published)
		}
	}
}

func TestASinkThatWasDownCatchesUpAndHoldsUpNoOther(t *testing.T) {
	setup := newSetup(t, simulated.Until(days[historyDays])...)
	down := &memorySink{name: config.ClickHouseSink, fail: func(run.Publication) error { return errors.New("down") }}
	up := &memorySink{name: config.KafkaSink}
	_, err := score(setup, days[historyDays-2], days[historyDays-1], down, up)
	must.Fail(t, err, "is stored, and will be sent when clickhouse is back")
	down.failWith(func(p run.Publication) error {
		if p.Date == days[historyDays-1] {
			return fmt.Errorf("too large: %w", sink.ErrRefused)
		}
		return nil
	})
	_, err = score(setup, 0, 0, down, up)
	must.Fail(t, err, "will never get")
	must.Get(score(setup, 0, 0, down, up))
	if got := down.finals(); len(got) != 2 || got[0].Date != days[historyDays-2] || len(up.sent) != 3 {
		t.Errorf("sent %d and %d runs", len(got), len(up.sent))
	}
}

func TestAShadowIsScoredUnderItsOwnNameAndKeptOffKafka(t *testing.T) {
	setup := newSetup(t, simulated.Until(days[historyDays])...)
	want := scoreDay(copyOf(t, setup), days[historyDays])
	addModel(t, setup, "trial", longAgo, toy{"ago": 10})
	kafka, database := &memorySink{name: config.KafkaSink}, &memorySink{name: config.ClickHouseSink}
	must.Get(score(setup, 0, 0, kafka, database))
	if got := database.finals(); len(got) != 2 || got[1].Signal != "trial" || !got[1].Models[0].Shadow || len(kafka.sent) != 1 || kafka.sent[0].ID != want.ID {
		t.Errorf("sent %d and %d runs", len(got), len(kafka.sent))
	}
}

func TestExportGivesTheLatestOrWhatADeskSaw(t *testing.T) {
	day := days[historyDays]
	setup := newSetup(t, simulated.Until(day)...)
	first := scoreDay(setup, day)
	must.Do(Store(setup.Workspace, edited(simulated.Table(dataset.DailyBars).Between(day, day), 4)))
	latest := scoreDay(setup, day)
	export := func(name string, asPublished bool) (scores []float64) {
		must.Do((&Export{Workspace: setup.Workspace, To: market.MaxDate, Emit: func(t *dataset.Table) error {
			scores = append(scores, t.Numbers("score")...)
			return nil
		}}).Scores(context.Background(), []string{name}, asPublished))
		return scores
	}
	if first.ID == latest.ID || !slices.Equal(export(signal, false), latest.Scores) || !slices.Equal(export(signal, true), first.Scores) ||
		!slices.Equal(export("slow", false), latest.ModelScores["slow"]) {
		t.Error("an export has other scores than its run")
	}
}

func TestVerifyNamesTheCauseOfEachDifference(t *testing.T) {
	day := days[70]
	published := newSetup(t, simulated.Until(day)...)
	scoreDay(published, day)
	bars := simulated.Table(dataset.DailyBars)
	for want, change := range map[string]func(*Setup){
		"":                                  func(s *Setup) { must.Do(Store(s.Workspace, simulated.Until(market.MaxDate)...)) },
		"data corrected":                    func(s *Setup) { must.Do(Store(s.Workspace, edited(bars.Between(days[65], days[65]), 4))) },
		"model changed: slow was":           func(s *Setup) { addModel(t, *s, "slow", day, toy{"ago": 9}) },
		"model changed: an earlier version": func(s *Setup) { addModel(t, *s, "slow", longAgo, toy{"ago": 9}) },
		"settings changed":                  func(s *Setup) { s.Settings.Universe.ST = true },
	} {
		setup := copyOf(t, published)
		if strings.Contains(want, "earlier") {
			addModel(t, setup, "slow", day, toy{"ago": 20})
			scoreDay(setup, day)
		}
		change(&setup)
		var got []Verdict
		must.Do(Verify{Setup: setup, Checked: func(v Verdict) { got = append(got, v) }}.Run(context.Background()))
		if len(got) != 1 || got[0].Same != (want == "") || len(got[0].Causes) != min(1, len(want)) || want != "" && !strings.HasPrefix(got[0].Causes[0], want) {
			t.Errorf("want %q, got %+v", want, got)
		}
	}
}

func TestADamagedFileFailsOnlyTheFinalsThatReadIt(t *testing.T) {
	day := days[119]
	setup := newSetup(t, simulated.Until(day)...)
	setup.Settings.Signals["long"] = config.NewSignal("fast", "slow")
	scoreDay(setup, day)
	files := must.Get(filepath.Glob(filepath.Join(setup.Workspace.Dir(), "datasets", "daily_bars", "*.parquet")))
	must.Do(os.Truncate(files[0], 100))
	same := map[string]bool{}
	must.Do(Verify{Setup: copyOf(t, setup), Checked: func(v Verdict) { same[v.Signal] = v.Same }}.Run(context.Background()))
	if !maps.Equal(same, map[string]bool{signal: true, "long": false}) {
		t.Errorf("the same are %v", same)
	}
}
