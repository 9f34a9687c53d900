package report

import (
	"math"
	"strings"
	"testing"

	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market"
)

func TestNumbersAreWrittenInTheirFormat(t *testing.T) {
	for want, got := range map[string]string{
		"-1,234,567.9": Fixed(1).Of(-1234567.89), "123": Count.Of(123), "+12.3%": SignedPercent(1).Of(0.1234),
		"0.0%": SignedPercent(1).Of(-1e-9), "-": Percent(1).Of(math.NaN()),
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestTerminalTablesAlignChineseAndDropControlCharacters(t *testing.T) {
	table := NewTable("", Col("name", Text), Col("gain", Percent(0)))
	table.Add("银行", 0.05)
	table.Add("a\x1b[2J\n", Figure{Value: 1234, Format: Count})
	var out strings.Builder
	must.Do(Report{Title: "T", Sections: []Section{{Title: "S", Tables: []Table{table}}, {Title: "long", Tables: []Table{table}, PageOnly: true}}}.WriteText(&out))
	if want := "T\n\nS\n  name     gain\n  银行       5%\n  a [2J   1,234\n"; out.String() != want {
		t.Errorf("got\n%s\nwant\n%s", &out, want)
	}
}

func TestJSONKeepsTheOrderOfFieldsAndHasNullForNaN(t *testing.T) {
	type inner struct {
		Z float64 `json:"z"`
	}
	var out strings.Builder
	must.Do(WriteJSON(&out, &struct {
		inner
		Date    market.Date
		ByName  map[string]float64 `json:"by"`
		None    []int              `json:"none"`
		Omitted []int              `json:"omitted,omitempty"`
		Pointer *inner             `json:"pointer"`
		hidden  int
	}{inner: inner{math.NaN()}, Date: market.MustDate("2024-01-02"), ByName: map[string]float64{"b": math.Inf(1), "a": 0.5}, hidden: 1}))
	want := `{"z":null,"Date":"2024-01-02","by":{"a":0.5,"b":null},"none":[],"pointer":null}`
	if got := strings.Join(strings.Fields(out.String()), ""); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAHistogramPutsEveryValueInABin(t *testing.T) {
	for _, values := range [][]float64{{3, 3, 3}, {-1, 0, 0.5, 1, math.NaN()}} {
		total := 0.0
		for _, share := range (Histogram{Series: []Series{{Values: values}}}).drawing().Series[0].Values {
			total += share
		}
		if math.Abs(total-1) > 1e-12 {
			t.Errorf("the shares of %v sum to %v", values, total)
		}
	}
}
