package monitor

import (
	"math"

	"github.com/dailyalpha/dailyalpha/inference/drift"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/service"
)

// Drift is how far a model's last final was from its bundle's profile, in usual deviations.
type Drift struct {
	Date market.Date `json:"date,omitzero"` // zero until this engine has scored a final with the bundle
	// Inputs is that of the furthest input. Both are nil if the bundle has no profile to go by.
	Inputs *float64 `json:"inputs"`
	Scores *float64 `json:"scores"`
}

func (d Drift) greatest() float64 {
	if d.Inputs == nil {
		return 0
	}
	return max(*d.Inputs, *d.Scores)
}

func (m *Monitor) driftOf(model run.Model, sample *service.Sample) Drift {
	if sample == nil || sample.Bundle.Hash != model.Bundle {
		return Drift{}
	}
	d, _ := m.drifts.get(model.Name, sample, func() (Drift, error) { return measure(sample), nil })
	return d
}

func measure(sample *service.Sample) Drift {
	d, profile := Drift{Date: sample.Date}, sample.Bundle.Profile
	if profile == nil {
		return d
	}
	scores, fits := drift.OfScores(sample.Scores).From(profile.Scores)
	var inputs float64
	for _, input := range sample.Bundle.Inputs {
		distance, ok := drift.OfInput(input, sample.Inputs[input.Name]).From(profile.Inputs[input.Name])
		inputs, fits = math.Max(inputs, distance), fits && ok
	}
	if fits {
		d.Inputs, d.Scores = &inputs, &scores
	}
	return d
}
