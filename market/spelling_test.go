package market

import (
	"testing"
	"time"
)

func TestIndicesHaveOneName(t *testing.T) {
	for text, want := range map[string]string{
		"399300.SZ": "000300.SH", "sh.000906": "000906.SH", "000001": "000001.SH", "399006": "399006.SZ", "000905.XSHG": "000905.SH",
		"000001.SZ": "000001.SZ", "600000": "600000", "vix": "vix", "csi800_pe_ttm": "csi800_pe_ttm", "932000.CSI": "932000.CSI",
	} {
		if got := IndexName(text); got != want {
			t.Errorf("%s gives %s", text, got)
		}
	}
}

func TestPlainDateKnowsEveryDay(t *testing.T) {
	for day := Date(0); day < NewDate(2100, time.January, 1); day++ {
		if got, plain := PlainDate(day.String()); !plain || got != day {
			t.Fatalf("%s gives %s, %v", day, got, plain)
		}
	}
}

func FuzzADateReadsOneWay(f *testing.F) {
	for _, text := range []string{"2024-02-29", "2023/02/29", "20240431", "20240131.0", "2024年3月5日 09:31", "20240314093500000", "1710379860"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		day, err := ParseDate(text)
		if quick, plain := PlainDate(text); plain && (err != nil || quick != day) {
			t.Errorf("%q is %s, and quickly %s (%v)", text, day, quick, err)
		}
	})
}

func FuzzASymbolReadsBackAsItself(f *testing.F) {
	for _, text := range []string{"600000.SH", "sh.000001", "SZ#000001", "'1", "600000.0", "SSE:600000", "cash"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if name := IndexName(text); IndexName(name) != name {
			t.Errorf("the index %q is %q, and then %q", text, name, IndexName(name))
		}
		if symbol, err := ParseSymbol(text); err == nil {
			if again, err := ParseSymbol(symbol.String()); err != nil || again != symbol {
				t.Errorf("%q is %s, and then %s (%v)", text, symbol, again, err)
			}
		}
	})
}
