// Package run defines what the engine publishes: one signal's scores for one cross-section, and what produced them.
package run

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"math"
	"time"

	"github.com/dailyalpha/dailyalpha/market"
)

// Kind tells an intraday estimate from the day's result.
type Kind string

// The kinds of run.
const (
	Preview Kind = "preview"
	Final   Kind = "final"
)

// Header says what produced a run.
type Header struct {
	ID         string      `json:"id"`
	Signal     string      `json:"signal"`
	Definition string      `json:"definition"` // hash of the signal's settings
	Date       market.Date `json:"date"`
	Kind       Kind        `json:"kind"`
	AsOf       time.Time   `json:"as_of"` // market time of the newest input: 15:00 for a final
	// Coverage is the share of the expected stocks that have a bar, and Missing names the others.
	Coverage float64         `json:"coverage"`
	Missing  []market.Symbol `json:"missing"`
	Degraded []Degradation   `json:"degraded"`
	Provider string          `json:"provider"`
	Models   []Model         `json:"models"`
}

// Model is one model's part in a run. A shadow is scored and shown, but has no say.
type Model struct {
	Name    string      `json:"name"`
	Version market.Date `json:"version"` // the first date that the bundle may score
	Bundle  string      `json:"bundle"`  // hash of the bundle
	Starter bool        `json:"starter"`
	Shadow  bool        `json:"shadow"`
	Weight  float64     `json:"weight"`
	ICIR    float64     `json:"icir"`
	ICs     int         `json:"ics"` // how many ICs stand behind ICIR
}

// Run is one cross-section. Its columns are in symbol order, equally long, and hold only finite numbers.
type Run struct {
	Header
	Symbols []market.Symbol `json:"symbol"`
	Scores  []float64       `json:"score"`
	Ranks   []int32         `json:"rank"` // 1 is best; ties go to the lower symbol
	// Spread is the deviation between seeds, averaged over the models by their weights.
	Spread []float64 `json:"spread"`
	// Deviation is the models' own forecast of each stock's deviation, or nil if none makes one.
	Deviation []float64 `json:"deviation,omitempty"`
	// ModelScores has a column for each entry of Models, by name.
	ModelScores map[string][]float64 `json:"model_scores"`
	// Sources stays in the workspace, and is no part of the id.
	Sources Sources `json:"-"`
}

// Sources has a hash of each kind of thing that a run came from, so that a later difference can be traced to one.
type Sources struct {
	Data       string `json:"data"`
	Models     string `json:"models"` // those behind the vote's ICs too
	Arithmetic string `json:"arithmetic"`
}

// Publication is a run with the wall-clock time at which it became the latest of its signal, date and kind.
// A run can be published more than once, as when a correction is undone. The time is in whole microseconds.
type Publication struct {
	PublishedAt time.Time `json:"published_at"`
	*Run
}

// Seal sets the run's ID to a hash of its content.
func (r *Run) Seal() {
	r.ID = ""
	r.AsOf = r.AsOf.In(market.Shanghai)
	// Readers get [] and never null.
	r.Missing = append([]market.Symbol{}, r.Missing...)
	r.Degraded = append([]Degradation{}, r.Degraded...)
	content, err := json.Marshal(r.Header)
	if err != nil {
		panic("run: a header holds a number that is not finite: " + err.Error())
	}
	for _, symbol := range r.Symbols {
		content = binary.LittleEndian.AppendUint32(content, uint32(symbol))
	}
	columns := [][]float64{r.Scores, r.Spread, r.Deviation}
	for _, model := range r.Models {
		columns = append(columns, r.ModelScores[model.Name])
	}
	for _, column := range columns {
		for _, value := range column {
			content = binary.LittleEndian.AppendUint64(content, math.Float64bits(value))
		}
	}
	sum := sha256.Sum256(content)
	r.ID = hex.EncodeToString(sum[:16])
}
