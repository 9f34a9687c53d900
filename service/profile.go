package service

import (
	"context"
	"fmt"
	"os"

	"github.com/dailyalpha/dailyalpha/engine"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/inference/bundle"
	"github.com/dailyalpha/dailyalpha/inference/drift"
	"github.com/dailyalpha/dailyalpha/market"
)

const (
	profileDays      = 12
	leastProfileDays = 3
)

// ProfileBundle writes into the manifest of the bundle in a folder what its inputs and raw scores look like on a dozen
// of its validation days, which the workspace must have. That changes the bundle's hash, so it comes before AddBundle.
func (s Setup) ProfileBundle(ctx context.Context, dir string) error {
	b, err := bundle.Open(os.DirFS(dir))
	if err != nil {
		return fmt.Errorf("%s: %w", dir, err)
	}
	version, err := engine.NewVersion(b, false, s.SetNamed)
	if err != nil {
		return err
	}
	model, err := s.Runtime.Load(b)
	if err != nil {
		return err
	}
	defer model.Close()
	version.Predictor = model
	if b.Profile, err = s.profile(ctx, version); err != nil {
		return fmt.Errorf("profiling %s: %w", b, err)
	}
	return bundle.Write(dir, b.Manifest)
}

func (s Setup) profile(ctx context.Context, version *engine.Version) (*bundle.Profile, error) {
	from, to := version.Training.ValidationFrom, version.Training.ValidationTo
	if to == 0 { // then the last year that it was trained on
		from, to = max(version.Training.From, version.Training.To-365), version.Training.To
	}
	sweep, err := s.sweepOfFewDays(ctx, from, to)
	if err != nil {
		return nil, err
	}
	var scores []drift.Sketch
	inputs := map[string][]drift.Sketch{}
	if err := sweep.Universes(ctx, ReachOf(engine.NeedsOf(nil, []*engine.Version{version})), func(u features.Universe) error {
		named := map[string][]float32{}
		for _, input := range version.Inputs {
			set, _ := s.SetNamed(input.FeatureSet) // NewVersion has found it
			values, err := features.ComputeOne(set, sweep.History.Panel, u)
			if err != nil {
				return err
			}
			named[input.Name] = values.Data
		}
		prediction, err := version.Predict(named, len(u.Symbols))
		if err != nil {
			return err
		}
		scores = append(scores, drift.OfScores(prediction.Scores))
		for _, input := range version.Inputs {
			inputs[input.Name] = append(inputs[input.Name], drift.OfInput(input, named[input.Name]))
		}
		return nil
	}); err != nil {
		return nil, err
	}
	if len(scores) < leastProfileDays {
		return nil, fmt.Errorf("the workspace can score %d of its validation days, %s to %s, and %d are needed; import them and the history before them",
			len(scores), sweep.From, sweep.To, leastProfileDays)
	}
	profile := &bundle.Profile{Days: len(scores), Inputs: map[string]bundle.Usual{}, Scores: drift.UsualOf(scores)}
	for name, days := range inputs {
		profile.Inputs[name] = drift.UsualOf(days)
	}
	return profile, nil
}

// sweepOfFewDays returns a sweep of profileDays trading days, evenly spaced between two dates.
func (s Setup) sweepOfFewDays(ctx context.Context, from, to market.Date) (*Sweep, error) {
	history, err := LoadHistory(s.Workspace)
	if err != nil {
		return nil, err
	}
	days, err := history.TradingDays(ctx, from, to)
	if err != nil {
		return nil, err
	}
	var chosen market.Calendar
	count := min(profileDays, len(days))
	for i := range count {
		chosen = append(chosen, days[(i+1)*len(days)/count-1])
	}
	return &Sweep{History: history, Universe: s.Settings.Universe, From: from, To: to, Wanted: chosen.Has}, nil
}
