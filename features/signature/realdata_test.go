//go:build realdata

package signature_test

import (
	"testing"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/features/signature"
	"github.com/dailyalpha/dailyalpha/features/signature/signaturetest"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/realdata"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

func TestARealFifteenMinuteFeed(t *testing.T) {
	p, minutes := panel.New(), realdata.Table(t, dataset.MinuteBars, "intraday_2025/minute_bars.parquet")
	p.Apply(realdata.Table(t, dataset.DailyBars, "intraday_2025/daily_bars.parquet"))
	p.Apply(minutes)
	var universes []features.Universe
	for _, day := range p.Calendar().Between(market.MustDate("2025-06-01"), market.MustDate("2025-06-30")) {
		universes = append(universes, universeOn(p, day))
	}
	real15 := config.DefaultFeatures().Signature
	_, tooFine, _ := signature.New(real15)
	_, err := tooFine.Compute(p, universes)
	must.Fail(t, err, "minute_step to 15")

	real15.MinuteStep = 15
	_, set, _ := signature.New(real15)
	month, checked := must.Get(set.LogSignatures(p, universes)), 0
	must.Get(set.Compute(p, universes))
	for i := 4; i < len(universes); i += 5 {
		u := universes[i]
		t.Logf("%s: %d stocks, degraded by %v", u.Date, len(u.Symbols), month[i].Degraded)
		for minutes := 15; minutes < market.SessionMinutes; minutes += 15 {
			unranked(set, p.Until(endAfter(u.Date, minutes)), u.Date)
		}
		sameBits(t, "streaming "+u.Date.String(), unranked(set, p, u.Date), month[i].Data)
		paths := must.Get(signaturetest.Paths(p, u, real15.MinuteDays, signaturetest.Minutes{
			Of: func(day market.Date) *dataset.Table { return minutes.Between(day, day) }, Step: 15, LastSteps: 16,
		}))
		for row, symbol := range u.Symbols {
			if signaturetest.GoesExDividend(p, u.Date, symbol) {
				checkAgainstNaive(t, symbol.String(), rowOf(month[i].Data, row), paths[row])
				checked++
			}
		}
	}
	if t.Logf("%d stocks agree with the naive version on their ex-dividend day", checked); checked == 0 {
		t.Error("no stock went ex-dividend")
	}
}
