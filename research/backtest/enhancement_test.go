package backtest

import (
	"math"
	"slices"
	"testing"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/research/scores"
	"github.com/dailyalpha/dailyalpha/service"
)

// enhancedUntil runs both recipes against an equally weighted index of 80 stocks, on the data known on a day.
func enhancedUntil(t *testing.T, last market.Date) *Result {
	first, weights := simulated.Days[60], dataset.NewTable(dataset.IndexWeights)
	for _, code := range simulated.Table(dataset.DailyBars).Between(first, first).Ints("symbol")[:80] {
		weights.Append(first, "own", market.Symbol(code), 1.0/80)
	}
	workspace, settings := workspaceOf(t, append(simulated.Until(last), weights)...), config.Default()
	settings.Portfolio.Capital, settings.Portfolio.VolumeShare = 2e7, 1
	set := must.Get(scores.Loader{Workspace: workspace, Settings: settings, From: first}.Load(t.Context(), scores.Source{Formula: "Ref($close, 5) / $close"}))
	variants := must.Get(Grid{Strategies: []string{"weekly", "monthly"}, Indices: []string{"own"}}.Variants(settings.Portfolio))
	return must.Get(Backtest{Settings: settings, Scores: set, Variants: variants}.Run(t.Context(), must.Get(service.LoadHistory(workspace))))
}

func TestEnhancementsTrackTheirIndexWithoutLookingAhead(t *testing.T) {
	whole, early := enhancedUntil(t, market.MaxDate), enhancedUntil(t, simulated.Days[90])
	for i, run := range whole.Runs {
		if ratio := run.OverMembers.TrackingError / run.PredictedTrackingError; !(ratio > 0.6 && ratio < 1.6) || run.Cash > 0.05 {
			t.Errorf("%s: tracking error is %v times the predicted, with %v in cash", run.Name, ratio, run.Cash)
		}
		for _, r := range run.Rebalances {
			if r.TrackingError <= 0 || r.Relaxed == nil && r.TrackingError > run.Settings.TrackingError+1e-6 {
				t.Errorf("%s: %+v", run.Name, r)
			}
		}
		if known := early.Runs[i].Daily.Equity; len(known) != 30 || !slices.Equal(known, run.Daily.Equity[:30]) {
			t.Errorf("%s: later data changes the first %d days", run.Name, len(known))
		}
	}
	weekly, monthly := whole.Runs[0], whole.Runs[1]
	if math.Abs(weekly.RebalanceTurnover-0.4) > 0.05 || len(weekly.Rebalances) < 10 {
		t.Errorf("%d weekly rebalances turned over %v each", len(weekly.Rebalances), weekly.RebalanceTurnover)
	}
	for i, r := range monthly.Rebalances[1:] {
		if first := simulated.Days.NextOpen(monthly.Rebalances[i].TradeDate.MonthEnd()); r.TradeDate != first {
			t.Errorf("a monthly rebalance is on %s, want %s", r.TradeDate, first)
		}
	}
}
