package market

import "testing"

func TestLimitsFollowTheBoardTheDateAndST(t *testing.T) {
	for _, c := range []struct {
		symbol Symbol
		day    string
		st     bool
		want   Limits
	}{
		{NewSymbol(600000, SH), "2020-08-24", false, Limits{905, 1106}}, // 9.045 and 11.055 both round up
		{NewSymbol(2001, SZ), "2020-08-24", true, Limits{955, 1055}},
		{NewSymbol(300001, SZ), "2020-08-21", false, Limits{905, 1106}},
		{NewSymbol(300001, SZ), "2020-08-21", true, Limits{955, 1055}},
		{NewSymbol(300001, SZ), "2020-08-24", true, Limits{804, 1206}},
		{NewSymbol(689009, SH), "2020-01-02", true, Limits{804, 1206}},
		{NewSymbol(830799, BJ), "2022-01-04", false, Limits{704, 1307}},
	} {
		if got := LimitsOn(c.symbol, MustDate(c.day), 1005, c.st); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestOrdersComeInLotsAndOddSharesSellWhole(t *testing.T) {
	main, star := NewSymbol(600000, SH).Lot(), NewSymbol(688001, SH).Lot()
	for i, c := range [][2]int64{
		{main.Buy(99), 0}, {main.Buy(299), 200}, {star.Buy(199), 0}, {star.Buy(201), 201},
		{main.Sell(29, 330), 0}, {main.Sell(99, 330), 30}, {main.Sell(120, 330), 100}, {main.Sell(250, 330), 230}, {main.Sell(999, 330), 330},
		{star.Sell(150, 150), 150}, {star.Sell(150, 330), 0}, {star.Sell(201, 330), 201},
	} {
		if c[0] != c[1] {
			t.Errorf("case %d: got %d, want %d", i, c[0], c[1])
		}
	}
}

func TestStampDutyChangesOnItsDates(t *testing.T) {
	for day, want := range map[string][2]float64{
		"2008-09-18": {0.001, 0.001}, "2008-09-19": {0, 0.001}, "2023-08-25": {0, 0.001}, "2023-08-28": {0, 0.0005},
	} {
		if buy, sell := StampDuty(MustDate(day)); [2]float64{buy, sell} != want {
			t.Errorf("%s: got %v and %v", day, buy, sell)
		}
	}
}

func TestLargeSumsStayExact(t *testing.T) {
	if got := Fen(99_999_999_998_000).Times(0.00025); got.String() != "250000000.00" { // 249,999,999.995
		t.Errorf("got %s", got)
	}
}
