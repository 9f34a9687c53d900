// Package engine is the core that batch and live scoring share: records and times go in, and runs come out.
// It has no clock and does no I/O.
package engine

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features/label"
)

// Signal is a checked definition of a vote.
type Signal struct {
	config.Signal
	Name string
	// Shadow marks a model that is in no signal, scored under its own name.
	Shadow     bool
	label      label.Label
	definition string
}

// Signals returns the settings' signals in order of name.
func Signals(settings config.Settings) ([]Signal, error) {
	var signals []Signal
	for _, name := range slices.Sorted(maps.Keys(settings.Signals)) {
		signal, err := newSignal(name, settings.Signals[name], settings.Universe)
		if err != nil {
			return nil, fmt.Errorf("signals.%s.label: %w", name, err)
		}
		signals = append(signals, signal)
	}
	return signals, nil
}

// ModelSignal returns the signal that is one model alone.
func ModelSignal(model string, settings config.Settings) Signal {
	definition := config.NewSignal(model)
	definition.Vote = config.EqualVote
	signal, _ := newSignal(model, definition, settings.Universe) // the default label exists
	signal.Shadow = true
	for _, other := range settings.Signals {
		signal.Shadow = signal.Shadow && !slices.Contains(other.Models, model)
	}
	return signal
}

func newSignal(name string, s config.Signal, u config.Universe) (Signal, error) {
	// The order in which a user lists things must not change a sum or a hash.
	s.Models, s.Neutralise = slices.Sorted(slices.Values(s.Models)), slices.Sorted(slices.Values(s.Neutralise))
	sum := sha256.Sum256(fmt.Appendln(nil, s.Models, s.Vote, s.Label, s.ICWindow, s.MinICs, s.Neutralise, u.MinListedDays, u.ST, u.Beijing, u.MinCoverage))
	measuredBy, err := label.Named(s.Label)
	return Signal{Signal: s, Name: name, label: measuredBy, definition: hex.EncodeToString(sum[:8])}, err
}

func (s Signal) weighsByIC() bool { return s.Vote == config.ICIRVote }
