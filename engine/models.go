package engine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/inference"
	"github.com/dailyalpha/dailyalpha/inference/bundle"
	"github.com/dailyalpha/dailyalpha/market"
)

// Predictor runs a loaded bundle. It must be safe for concurrent use.
type Predictor interface {
	Predict(inputs map[string][]float32, stocks int) (inference.Prediction, error)
}

// Version is one version of a model. Its Predictor is set once it is loaded.
type Version struct {
	*bundle.Bundle
	Predictor
	Starter bool
	sets    []features.Set // one for each input
}

// NewVersion refuses a bundle that was trained on other features than this program computes.
func NewVersion(b *bundle.Bundle, starter bool, setNamed func(string) (features.Set, error)) (*Version, error) {
	v := &Version{Bundle: b, Starter: starter}
	for _, input := range b.Inputs {
		set, err := setNamed(input.FeatureSet)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", b, err)
		}
		if ours := set.Describe(); ours.Fingerprint != input.Fingerprint || !slices.Equal(ours.Shape, input.Shape) || ours.PerDay != input.PerDay {
			return nil, fmt.Errorf("%s: it was trained on %s %v, and this program computes %s %v; train it again",
				b, input.Fingerprint, input.Shape, ours.Fingerprint, ours.Shape)
		}
		v.sets = append(v.sets, set)
	}
	return v, nil
}

// Models chooses the version of a model that scores a day.
type Models interface {
	// For returns a *NoVersionError if there is none. Any other error stops the run.
	// Without load only the version's manifest may be used.
	For(model string, day market.Date, load bool) (*Version, error)
}

// NoVersionError says that no version of a model may score a day.
type NoVersionError struct {
	Earliest market.Date // the first date of the earliest version, or 0 if there is none at all
	Refused  bool        // there are versions, but none that loads
}

func (e *NoVersionError) Error() string {
	if e.Refused {
		return "no version of it loads"
	}
	if e.Earliest == 0 {
		return "it has no version"
	}
	return fmt.Sprintf("its earliest version is valid from %s", e.Earliest)
}

func isNoVersion(err error) bool {
	_, is := errors.AsType[*NoVersionError](err)
	return is
}

// CheckModels returns the error that scoring a day would give for want of any model, or for a bad one.
func (s *Scorer) CheckModels(signal Signal, day market.Date) error {
	_, err := s.voters(signal, day)
	return err
}

func (s *Scorer) voters(signal Signal, day market.Date) ([]opinion, error) {
	opinions, err := s.choose(signal.Models, day, true)
	if err == nil && !slices.ContainsFunc(opinions, opinion.counts) {
		err = noModelError(signal, day, opinions)
	}
	return opinions, err
}

// ErrTooEarly marks the error of a signal whose models are all valid only from later days.
var ErrTooEarly = errors.New("no model may score")

// noModelError explains why none of a signal's models gave scores.
func noModelError(signal Signal, day market.Date, opinions []opinion) error {
	earliest := market.MaxDate
	for _, o := range opinions {
		missing, is := errors.AsType[*NoVersionError](o.err)
		switch {
		case isHistory(o.err):
			return o.err
		case !is || missing.Refused:
			return fmt.Errorf("no model of %s could score %s: %s: %w", signal.Name, day, o.model, o.err)
		case missing.Earliest != 0:
			earliest = min(earliest, missing.Earliest)
		}
	}
	if earliest == market.MaxDate {
		return fmt.Errorf(`no model may score %s: %v have no version; train them with "dailyalpha train"`, day, signal.Models)
	}
	return fmt.Errorf(`%w %s: the earliest is valid from %s; train an earlier one with "dailyalpha train"`, ErrTooEarly, day, earliest)
}
