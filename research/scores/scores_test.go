package scores

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/store"
)

func load(t *testing.T, source Source, content string) (*Set, error) {
	source.File = filepath.Join(t.TempDir(), "mine.csv")
	must.Do(os.WriteFile(source.File, []byte(content), 0o600))
	return Loader{To: market.MustDate("2024-06-30")}.Load(t.Context(), source)
}

func TestEachRowOfAFileIsKeptOrCounted(t *testing.T) {
	set := must.Get(load(t, Source{}, `trade_date,code,Score
20240103,sh600000,1
2024-01-02,600001.XSHG,2
2024-01-02,1,3
2024-01-02,600001.SH,4
2024-01-02,600002.SH,
2024-01-02,nonsense,5
2024-07-01,600000.SH,6
`))
	want := []Day{
		{Date: market.MustDate("2024-01-02"), Symbols: []market.Symbol{market.NewSymbol(1, market.SZ), market.NewSymbol(600001, market.SH)}, Scores: []float64{3, 4}},
		{Date: market.MustDate("2024-01-03"), Symbols: []market.Symbol{market.NewSymbol(600000, market.SH)}, Scores: []float64{1}},
	}
	var reasons []string
	for _, count := range set.LeftOut {
		reasons = append(reasons, count.Reason)
	}
	if !reflect.DeepEqual(set.Days, want) || set.LeftOut.Rows() != 4 || !slices.Equal(reasons, []string{"bad_symbol", "outside_dates", "repeated", "no_score"}) {
		t.Errorf("got %v, less %s", set.Days, set.LeftOut)
	}
}

func TestAFileOfSeveralSignalsOrColumnsIsNeverGuessedAt(t *testing.T) {
	const content = "date,signal,symbol,score,Mine\n2024-01-02,a,600000.SH,1,10\n2024-01-02,b,600000.SH,2,20\n"
	for want, source := range map[string]Source{
		"choose one with --signal": {}, `signal column is "c"`: {Signal: "c"}, "needs a column for mien": {Signal: "a", Column: "mien"},
		"cannot be combined": {Formula: "$close"},
	} {
		_, err := load(t, source, content)
		must.Fail(t, err, want)
	}
	if set := must.Get(load(t, Source{Signal: "b", Column: "mine"}, content)); !slices.Equal(set.Days[0].Scores, []float64{20}) {
		t.Errorf("got %v", set.Days)
	}
}

func TestAFileThatLosesManyRowsIsRefused(t *testing.T) {
	_, err := load(t, Source{}, "date,symbol,score\n"+strings.Repeat("2024-01-02,600000.SH,1\n2024-01-02,600001.SH,minus 1\n", 10))
	must.Fail(t, err, "10 of the 20 rows cannot be read", "mine.csv:3")
}

func TestAFormulaSkipsDaysWithoutItsHistoryAndSamplesTheSameDaysWithoutACalendar(t *testing.T) {
	m := sim.New(sim.Options{Seed: 1, Stocks: 20, Days: 70})
	for _, schemas := range [][]*dataset.Schema{{dataset.Calendar}, nil} {
		loader := Loader{Workspace: store.Open(t.TempDir()), Settings: config.Default(), Every: 7}
		for _, schema := range append(schemas, dataset.DailyBars, dataset.Securities) {
			must.Do(service.Store(loader.Workspace, m.Table(schema)))
		}
		set := must.Get(loader.Load(t.Context(), Source{Formula: "Mean($close, 10)"}))
		for d, day := range set.Days {
			if day.Date != m.Days[14+7*d] {
				t.Errorf("day %d is %s", d, day.Date)
			}
		}
		if len(set.Days) != 8 || len(set.Notes) != 1 {
			t.Errorf("got %d days, and the notes %q", len(set.Days), set.Notes)
		}
	}
}

func TestStoredFinalsAreReadOnlyAsTheyAreAskedFor(t *testing.T) {
	m := sim.New(sim.Options{Seed: 1, Stocks: 20, Days: 10})
	loader := Loader{Workspace: store.Open(t.TempDir()), Settings: config.Default()}
	must.Do(service.Store(loader.Workspace, m.Until(market.MaxDate)...))
	tx := loader.Workspace.Begin()
	for d, date := range m.Days {
		r := &run.Run{
			Signal: config.DefaultSignal, Date: date, Kind: run.Final, Models: []run.Model{{Name: "gru", Starter: d < 4}},
			Symbols: []market.Symbol{market.NewSymbol(1, market.SZ)}, Scores: []float64{float64(d)}, Ranks: []int32{1}, Spread: []float64{0},
			ModelScores: map[string][]float64{"gru": {-float64(d)}},
		}
		r.Seal()
		must.Do(tx.Publish(r, nil))
	}
	must.Get(tx.Commit())
	opened, whole := must.Get(loader.Open(t.Context(), Source{})), must.Get(loader.Load(t.Context(), Source{}))
	if len(opened.Days) > 0 || !slices.Equal(opened.Dates(), m.Days) || !slices.Equal(whole.Dates(), m.Days) {
		t.Fatalf("it holds %d days of %v", len(opened.Days), opened.Dates())
	}
	for _, span := range [][2]int{{0, 5}, {3, 9}} {
		days := must.Get(opened.Read(t.Context(), m.Days[span[0]], m.Days[span[1]]))
		if !reflect.DeepEqual(days, whole.Days[span[0]:span[1]+1]) || days[0].Scores[0] != float64(span[0]) {
			t.Errorf("days %v are %v", span, days)
		}
	}
	if want := []string{"4 days were scored with starter models"}; !slices.Equal(opened.Notes, want) || !slices.Equal(whole.Notes, want) {
		t.Errorf("the notes are %q and %q", opened.Notes, whole.Notes)
	}
	if voter := must.Get(loader.Open(t.Context(), Source{Signal: "gru"})); voter.Days[9].Scores[0] != -9 {
		t.Errorf("the voter has %v", voter.Days)
	}
}
