package service

import (
	"fmt"
	"os"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/engine"
	"github.com/dailyalpha/dailyalpha/inference"
	"github.com/dailyalpha/dailyalpha/inference/bundle"
	"github.com/dailyalpha/dailyalpha/inference/catalog"
)

// Runtime loads bundles.
type Runtime interface {
	Load(*bundle.Bundle) (LoadedModel, error)
	Provider() string
	// Fingerprint names what, beside a bundle and its inputs, decides the bits of a prediction.
	Fingerprint() string
}

// LoadedModel is a bundle that has passed its probes.
type LoadedModel interface {
	engine.Predictor
	Close()
}

type onnxRuntime struct{ *inference.Runtime }

// NewRuntime starts ONNX Runtime.
func NewRuntime(s config.Inference) (Runtime, error) {
	runtime, err := inference.NewRuntime(inference.Options{Provider: s.Provider, Device: s.Device, Library: s.Library, Threads: s.Threads})
	if err != nil {
		return nil, err
	}
	return onnxRuntime{runtime}, nil
}

func (r onnxRuntime) Load(b *bundle.Bundle) (LoadedModel, error) {
	model, err := r.Runtime.Load(b)
	if err != nil {
		return nil, err
	}
	return model, nil
}

// AddBundle copies the bundle in a folder into the workspace, once it has passed every check.
func (s Setup) AddBundle(dir string) (catalog.Version, error) {
	b, err := bundle.Open(os.DirFS(dir))
	if err != nil {
		return catalog.Version{}, fmt.Errorf("%s: %w", dir, err)
	}
	if _, err := engine.NewVersion(b, false, s.SetNamed); err != nil {
		return catalog.Version{}, err
	}
	model, err := s.Runtime.Load(b)
	if err != nil {
		return catalog.Version{}, err
	}
	model.Close()
	return catalog.Add(s.Workspace.ModelsDir(), dir)
}
