package service

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dailyalpha/dailyalpha/aggregate"
	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/engine"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/store"
)

const icCacheName = "ics"

// Setup is what every driver that scores is given.
type Setup struct {
	Workspace *store.Workspace
	Settings  config.Settings
	SetNamed  func(name string) (features.Set, error)
	Runtime   Runtime
}

// scoring is the engine's scorer with its models and its cache, which all drivers share.
type scoring struct {
	Setup
	*engine.Scorer
	signals []engine.Signal
	models  *library
}

func newScoring(ctx context.Context, setup Setup) (*scoring, error) {
	signals, err := engine.Signals(setup.Settings)
	if err != nil {
		return nil, err
	}
	models := &library{Setup: setup, ctx: ctx}
	if err := models.refresh(); err != nil {
		return nil, err
	}
	known := models.catalog.Models()
	for _, signal := range signals {
		for _, model := range signal.Models {
			if _, trainable := setup.Settings.Train.Models[model]; !trainable && !slices.Contains(known, model) {
				return nil, fmt.Errorf("signals.%s.models has %q, and the models are %s", signal.Name, model, strings.Join(known, ", "))
			}
		}
	}
	return &scoring{Setup: setup, signals: signals, models: models, Scorer: &engine.Scorer{
		Universe: setup.Settings.Universe, Models: models, ICs: aggregate.DecodeICCache(setup.Workspace.ReadCache(icCacheName)),
		Provider: setup.Runtime.Provider(), Arithmetic: setup.Runtime.Fingerprint(),
	}}, nil
}

// signal returns a signal of the settings, or else a model alone.
func (s *scoring) signal(name string) (engine.Signal, error) {
	var names []string
	for _, signal := range s.signals {
		if signal.Name == name {
			return signal, nil
		}
		names = append(names, signal.Name)
	}
	models := s.models.catalog.Models()
	if slices.Contains(models, name) {
		return engine.ModelSignal(name, s.Settings), nil
	}
	return engine.Signal{}, fmt.Errorf("there is no signal or model %q; there are %s", name, strings.Join(append(names, models...), ", "))
}

// shadows returns the workspace's own models that are in no signal and may score a day.
func (s *scoring) shadows(day market.Date) []engine.Signal {
	var shadows []engine.Signal
	for _, model := range s.models.catalog.Models() {
		versions := s.models.catalog.For(model, day)
		if signal, _ := s.signal(model); signal.Shadow && len(versions) > 0 && !versions[0].Starter {
			shadows = append(shadows, signal)
		}
	}
	return shadows
}

func modelsOf(signals []engine.Signal) []string {
	var models []string
	for _, signal := range signals {
		models = append(models, signal.Models...)
	}
	return models
}

// withShadows returns the signals of the settings, and every shadow that may ever be scored.
func (s *scoring) withShadows() []engine.Signal {
	return slices.Concat(s.signals, s.shadows(market.MaxDate))
}

func (s *scoring) needs(signals []engine.Signal) engine.Needs {
	return engine.NeedsOf(signals, s.models.versions(modelsOf(signals)))
}

func (s *scoring) reach(signals []engine.Signal) Reach { return ReachOf(s.needs(signals)) }

// expect loads what some days of one month reach, for the signals' finals that come next.
func (s *scoring) expect(history *History, signals []engine.Signal, month market.Calendar) error {
	err := history.Cover(month[0], month[len(month)-1], s.reach(signals))
	if err == nil {
		s.Expect(history.Panel, signals, month)
	}
	return err
}

func (s *scoring) saveICs() error {
	return s.ICs.Save(func(encoded []byte) error { return s.Workspace.WriteCache(icCacheName, encoded) })
}
