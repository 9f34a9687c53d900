package ingest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/parallel"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

func TestAFileForEachDayGivesWhatOneFileDoes(t *testing.T) {
	bars := sim.New(sim.Options{Seed: 3, Stocks: 30, Days: 200}).Table(dataset.DailyBars)
	whole := withAid(bars, "adj_factor", func(_, _, factor float64) string { return fmt.Sprintf("%.6f", factor) })
	want, _, _ := readBars(t, whole)
	lines := slices.Collect(strings.Lines(whole))
	var paths []string
	var readers []FileReader
	dir, reader := t.TempDir(), FileReader{Schema: dataset.DailyBars, Today: today}
	for day := range bars.DayRuns() {
		own := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return !strings.HasPrefix(line, day.String()) })
		reader = reader.Next()
		paths, readers = append(paths, filepath.Join(dir, day.String()+".csv")), append(readers, reader)
		must.Do(os.WriteFile(paths[len(paths)-1], []byte(lines[0]+strings.Join(own, "")), 0o600))
	}
	tables := make([]*dataset.Table, len(paths))
	must.Do(parallel.Try(len(paths), func(i int) error {
		return readers[i].Read(paths[i], func(chunk Chunk) error {
			tables[i] = chunk.Table
			return nil
		})
	}))
	if got := dataset.Merge(dataset.DailyBars, tables...); text(got) != want || got.Len() < bars.Len()-30 {
		t.Errorf("%d of %d bars were taken, and differ from those of one file", got.Len(), bars.Len())
	}
}

func TestAHistoryWithoutDividendsIsRefused(t *testing.T) {
	bars := sim.New(sim.Options{Seed: 3, Stocks: 120, Days: 260}).Table(dataset.DailyBars)
	judge := func(bars *dataset.Table) error {
		var dividends Dividends
		dividends.Add(bars)
		return dividends.Judge()
	}
	if err := judge(bars); err != nil {
		t.Errorf("bars as traded: %v", err)
	}
	shifted, closes := dataset.Concat(dataset.DailyBars, bars), map[int64]float64{}
	for row, symbol := range shifted.Ints("symbol") {
		if shifted.Numbers("volume")[row] > 0 {
			shifted.Numbers("pre_close")[row], closes[symbol] = closes[symbol], shifted.Numbers("close")[row]
		}
	}
	if err := judge(shifted); err == nil || !strings.Contains(err.Error(), "no dividend") {
		t.Errorf("the closes shifted by a day: %v", err)
	}
	if err := judge(shifted.Between(0, shifted.Date(0)+300)); err != nil {
		t.Errorf("under a year of them: %v", err)
	}
}

func TestRoundedAdjustedPricesAreRefused(t *testing.T) {
	const bare = "date,open,high,low,close,change,volume\n2024-03-14,8.1,8.3,8.05,8.2,0.07,100\n"
	const traded, adjusted = "2024-03-14,600123,8.1,8.3,8.05,8.2,8.13,100000,820000,0\n", "2024-03-14,600124,7.9,8,7.85,7.95,7.9,100000,820000,0\n"
	few := header + strings.Repeat(traded, 300) + strings.Repeat(adjusted, 3)
	check(t, FileReader{}, []fixture{
		{"600123.csv", dataset.DailyBars, bare, []string{"failed ", "no amount", "--as-traded"}},
		{"empty.csv", dataset.DailyBars, header + strings.Replace(traded, "820000", "", 1), []string{"note 0 ×1: there is no amount"}},
		{"few.csv", dataset.DailyBars, few, []string{"failed ", "look adjusted", "3 of 303"}},
		{"lots.csv", dataset.DailyBars, header + strings.Repeat("2024-03-14,600123,8,8,8,8,8,1000,8392,0\n", 3), []string{",1000,8392,"}},
		{"00700.csv", dataset.DailyBars, header + strings.Replace(traded, "600123", "00700", 1), []string{"refused 2 bad_symbol"}},
	})
	check(t, FileReader{AsTraded: true}, []fixture{
		{"600123.csv", dataset.DailyBars, bare, []string{"600123.SH,8.1,", "note 0 ×1: there is no amount"}},
		{"few.csv", dataset.DailyBars, few, []string{"600124.SH,7.9,"}},
	})
}
