package enhance

import (
	"math"
	"slices"

	"github.com/dailyalpha/dailyalpha/features/benchmark"
	"github.com/dailyalpha/dailyalpha/portfolio"
	"github.com/dailyalpha/dailyalpha/portfolio/optimise"
)

var settingOf = map[optimise.Limit]string{
	optimise.Turnover: "turnover", optimise.Style: "style", optimise.Industry: "industry", optimise.Members: "min_members",
	optimise.TrackingError: "tracking_error", optimise.StockWeight: "stock", optimise.Budget: "invested",
}

// notes gives each limit that gave way once, as far as it went for any stock, industry or style.
// The caveats say for which, and why.
func (r Rebalance) notes(solution optimise.Solution) portfolio.Notes {
	notes := portfolio.Notes{TrackingError: solution.TrackingError, Caveats: slices.Clone(r.Model.Caveats)}
	if r.standIn {
		notes.Caveats = append(notes.Caveats, benchmark.StandInNote)
	}
	for _, limit := range optimise.GivingWay {
		var widest, frozen portfolio.Relaxation
		for _, relaxed := range solution.Relaxations {
			switch {
			case relaxed.Limit != limit:
			case limit == optimise.StockWeight && relaxed.Name != "":
				widen(&frozen, portfolio.FrozenStock, relaxed)
			default:
				widen(&widest, settingOf[limit], relaxed)
				notes.Caveats = append(notes.Caveats, relaxed.Conflict())
			}
		}
		if widest.Limit != "" {
			notes.Relaxed = append(notes.Relaxed, widest)
		}
		if frozen.Limit != "" {
			notes.Relaxed, notes.Caveats = append(notes.Relaxed, frozen), append(notes.Caveats, frozenNote)
		}
	}
	return notes
}

const frozenNote = "stocks that cannot be traded into range stay outside the limit on a stock, which holds for the others"

func widen(widest *portfolio.Relaxation, name string, relaxed optimise.Relaxation) {
	if from, to := math.Abs(relaxed.From), math.Abs(relaxed.To); math.Abs(to-from) > math.Abs(widest.To-widest.From) {
		*widest = portfolio.Relaxation{Limit: name, From: from, To: to}
	}
}
