package run

import (
	"math"
	"slices"

	"github.com/dailyalpha/dailyalpha/market"
)

// roundingError is far above what sums of z-scores lose, and far below anything that neutralising does.
const roundingError = 1e-9

// Part is what one model adds to a stock's score.
type Part struct {
	Model
	Score float64 `json:"score"` // the model's own z-score
	Part  float64 `json:"part"`  // weight × score / scale
}

// Breakdown takes one stock's score apart: the parts and Neutralising add up to Score.
// A model that was left out of the run has no part, and is named in the run's Degraded.
type Breakdown struct {
	Symbol market.Symbol `json:"symbol"`
	Score  float64       `json:"score"`
	Rank   int32         `json:"rank"`
	Of     int           `json:"of"` // how many stocks were scored
	Spread float64       `json:"spread"`
	// Deviation is nil unless a model forecasts one.
	Deviation *float64 `json:"deviation"`
	Parts     []Part   `json:"parts"`
	// Neutralising is what taking out industry, size or styles changed. It is 0 for a signal that keeps them.
	Neutralising float64 `json:"neutralising"`
	// Scale is the deviation by which the final z-score divided.
	Scale float64 `json:"scale"`
}

// Explain returns the breakdown of a stock's score. scored is false for a stock that is not in the run.
func (r *Run) Explain(symbol market.Symbol) (b Breakdown, scored bool) {
	s, scored := slices.BinarySearch(r.Symbols, symbol)
	if !scored {
		return Breakdown{}, false
	}
	b = Breakdown{
		Symbol: symbol, Score: r.Scores[s], Rank: r.Ranks[s], Of: len(r.Symbols), Spread: r.Spread[s],
		Neutralising: r.Scores[s], Scale: r.scale(),
	}
	if r.Deviation != nil {
		b.Deviation = new(r.Deviation[s])
	}
	for _, model := range r.Models {
		own := r.ModelScores[model.Name][s]
		part := Part{Model: model, Score: own, Part: model.Weight * own / b.Scale}
		b.Parts = append(b.Parts, part)
		b.Neutralising -= part.Part
	}
	if math.Abs(b.Neutralising) < roundingError {
		b.Neutralising = 0
	}
	return b, true
}

// scale recovers the deviation σ of the vote v after neutralising, which a run does not hold. The scores are Nv/σ,
// where N is an orthogonal projection, so v · scores = |Nv|²/σ = (n − 1)σ, whatever N takes out.
func (r *Run) scale() float64 {
	var product float64
	for _, model := range r.Models {
		for s, own := range r.ModelScores[model.Name] {
			product += model.Weight * own * r.Scores[s]
		}
	}
	return product / float64(len(r.Scores)-1)
}
