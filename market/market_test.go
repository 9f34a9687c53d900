package market

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func TestUsualSpellingsOfADateAgree(t *testing.T) {
	want := NewDate(2024, time.March, 5)
	for _, text := range []string{
		"2024-03-05", "20240305", "2024/3/5", "2024.03.05", "2024年3月5日", " 2024-03-05 ", "5-Mar-2024", "Mar 5, 2024",
		"2024-03-05 00:00:00", "2024-03-05T00:00:00+08:00", "2024-03-04T16:00:00Z", "2024-03-05 15:00:00.000", "1709596800000",
	} {
		if got, err := ParseDate(text); err != nil || got != want {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
}

func TestAmbiguousAndImpossibleDatesAreRefused(t *testing.T) {
	for text, cause := range map[string]string{
		"03/05/2024": "order of day and month", "5.3.24": "order of day and month",
		"2024-02-30": "not a date", "45356": "count of days", "": "not a date",
	} {
		if _, err := ParseDate(text); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q gives %v", text, err)
		}
	}
}

func TestDatesIgnoreTheMachinesZone(t *testing.T) {
	instant := time.Date(2024, time.March, 4, 11, 30, 0, 0, time.FixedZone("New York", -5*3600))
	if got := DateOf(instant).String(); got != "2024-03-05" {
		t.Errorf("got %s", got)
	}
	if got := MustDate("2024-03-05").Close().UTC().Format(time.RFC3339); got != "2024-03-05T07:00:00Z" {
		t.Errorf("the close is %s", got)
	}
}

func TestMonthBounds(t *testing.T) {
	day := MustDate("2024-02-10")
	if start, end := day.MonthStart().String(), day.MonthEnd().String(); start != "2024-02-01" || end != "2024-02-29" {
		t.Errorf("got %s to %s", start, end)
	}
}

func TestUsualSpellingsOfASymbolAgree(t *testing.T) {
	for want, spellings := range map[string][]string{
		"600000.SH": {"600000.SH", "600000.sh", "sh600000", "sh.600000", "SH#600000", "600000.XSHG", "600000.SS", "600000", "'600000"},
		"000001.SZ": {"000001.SZ", "sz000001", "000001.XSHE", "000001", "1"},
		"000001.SH": {"000001.SH"},
		"830799.BJ": {"830799", "bj830799"},
	} {
		for _, text := range spellings {
			if got, err := ParseSymbol(text); err != nil || got.String() != want {
				t.Errorf("%q gives %v, %v", text, got, err)
			}
		}
	}
	for _, text := range []string{"", "AAPL", "6000000.SH", "60000.SH", "600000.HK", "sh600000.SZ", "510050", "0", "600000.5"} {
		if got, err := ParseSymbol(text); err == nil {
			t.Errorf("%q gives %v", text, got)
		}
	}
}

func TestSymbolsSortAsTheirText(t *testing.T) {
	symbols := []Symbol{NewSymbol(600000, SH), NewSymbol(1, SZ), NewSymbol(1, SH), NewSymbol(830799, BJ), NewSymbol(1, BJ)}
	slices.Sort(symbols)
	if !slices.IsSortedFunc(symbols, func(a, b Symbol) int { return strings.Compare(a.String(), b.String()) }) {
		t.Errorf("got %v", symbols)
	}
}

func TestSessionMinutesSkipLunch(t *testing.T) {
	day := MustDate("2024-03-15")
	for clock, want := range map[[2]int]int{{9, 30}: 0, {9, 31}: 1, {11, 30}: 120, {13, 1}: 121, {15, 0}: 240} {
		end := day.At(clock[0], clock[1]).Unix()
		if got, ok := MinutesTraded(end); !ok || got != want || BarEnd(day, want) != end {
			t.Errorf("%v gives %d, %v", clock, got, ok)
		}
	}
	for _, clock := range [][2]int{{9, 0}, {11, 31}, {12, 59}, {15, 1}} {
		if _, ok := MinutesTraded(day.At(clock[0], clock[1]).Unix()); ok {
			t.Errorf("%v counts as trading time", clock)
		}
	}
	for minutes := range SessionMinutes {
		if UsualVolumeShare(minutes) >= UsualVolumeShare(minutes+1) || UsualVolumeShare(minutes+1) > 1 {
			t.Fatalf("the volume curve does not rise to 1 after %d minutes", minutes)
		}
	}
}

func TestCalendarRanges(t *testing.T) {
	c := Calendar{10, 11, 14, 15}
	for _, check := range [][2]Calendar{
		{c.UpTo(13, 5), {10, 11}}, {c.UpTo(14, 2), {11, 14}}, {c.After(11, 1), {14}}, {c.After(15, 1), {}}, {c.Between(14, 11), {}},
	} {
		if !slices.Equal(check[0], check[1]) {
			t.Errorf("got %d, want %d", check[0], check[1])
		}
	}
	if got := (Calendar{}).NextOpen(MustDate("2024-03-15")); got != MustDate("2024-03-18") {
		t.Errorf("after a Friday comes %s", got)
	}
}
