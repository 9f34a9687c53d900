// Package bundle reads and writes trained models: a folder with a manifest, and an ONNX file and probes for each seed.
// The format is described in docs/bundles.md.
package bundle

import (
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/market"
)

const (
	// Format is the version of the manifest and the probes that this package reads and writes.
	Format = 1
	// ManifestName is the manifest's file in a bundle's folder.
	ManifestName = "manifest.json"
)

// Limits on a bundle. They keep a damaged or mistaken one from exhausting memory.
const (
	MaxManifestBytes = 1 << 20
	MaxGraphBytes    = 512 << 20
	MaxProbesBytes   = 64 << 20
	MaxSeeds         = 256
	MaxInputWidth    = 1 << 20 // values of one input for one stock
)

// Manifest describes one version of a model.
type Manifest struct {
	Format    int         `json:"format"`
	Model     string      `json:"model"`
	Kind      string      `json:"kind"`       // how it was made, such as "gru"; scoring does not depend on it
	Label     string      `json:"label"`      // what it predicts
	FirstDate market.Date `json:"first_date"` // the first date it may score
	Inputs    []Input     `json:"inputs"`
	Outputs   Outputs     `json:"outputs"`
	// StocksInteract says that a stock's score depends on the other stocks, so a day must run as one batch.
	StocksInteract bool     `json:"stocks_interact"`
	Seeds          []Seed   `json:"seeds"`
	Training       Training `json:"training"`
	// Profile is what drift is measured from. It may be nil, and scoring does not depend on it.
	Profile *Profile `json:"profile,omitempty"`
}

// Input is a float32 input of the graphs, of shape [stocks, Shape...], or [1, Shape...] when PerDay.
type Input struct {
	Name        string `json:"name"` // in the graph
	FeatureSet  string `json:"feature_set"`
	Fingerprint string `json:"fingerprint"` // of the feature set's definition at training
	Shape       []int  `json:"shape"`
	PerDay      bool   `json:"per_day,omitempty"`
}

// InputOf describes a set as it is now, under its own name.
func InputOf(set features.Set) Input {
	d := set.Describe()
	return Input{Name: d.Name, FeatureSet: d.Name, Fingerprint: d.Fingerprint, Shape: d.Shape, PerDay: d.PerDay}
}

// Width returns the number of values for one stock, or for the day when PerDay.
func (in Input) Width() int {
	width := 1
	for _, size := range in.Shape {
		width *= size
	}
	return width
}

// Len returns the number of values in a batch of stocks.
func (in Input) Len(stocks int) int {
	if in.PerDay {
		return in.Width()
	}
	return stocks * in.Width()
}

// Outputs names the graphs' outputs, each float32 of shape [stocks].
type Outputs struct {
	Score     string `json:"score"`
	Deviation string `json:"deviation,omitempty"` // empty if the model predicts none
}

// Seed is one of the fits whose scores are averaged.
type Seed struct {
	Seed             int     `json:"seed"`
	Graph            File    `json:"graph"`
	Probes           File    `json:"probes"`
	ValidationRankIC float64 `json:"validation_rank_ic"`
	BestRound        int     `json:"best_round,omitempty"` // the epoch, or number of trees, that was kept
}

// File is a file in the bundle's folder.
type File struct {
	Name   string `json:"name"`
	SHA256 string `json:"sha256"`
}

// Training records what the model has seen.
type Training struct {
	From           market.Date `json:"from,omitzero"`
	To             market.Date `json:"to,omitzero"`
	ValidationFrom market.Date `json:"validation_from,omitzero"`
	ValidationTo   market.Date `json:"validation_to,omitzero"`
	// LabelsKnownOn is when the last training or validation label became known. FirstDate must be later.
	LabelsKnownOn market.Date        `json:"labels_known_on"`
	Every         int                `json:"every,omitempty"` // one day in this many was used
	Params        map[string]float64 `json:"params,omitempty"`
}

// Profile is what the inputs and the raw scores looked like on some validation days.
type Profile struct {
	Days   int              `json:"days"`
	Inputs map[string]Usual `json:"inputs"` // by name in the graph
	Scores Usual            `json:"scores"`
}

// Usual has, for each statistic of a cross-section, its range in each of the sampled columns.
type Usual map[string]Range

// Range is the mean and the deviation from day to day.
type Range struct {
	Mean      []float32 `json:"mean"`
	Deviation []float32 `json:"deviation"`
}
