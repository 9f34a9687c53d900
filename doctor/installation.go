package doctor

import (
	"context"

	"github.com/dailyalpha/dailyalpha/inference"
	"github.com/dailyalpha/dailyalpha/inference/ortlib"
	"github.com/dailyalpha/dailyalpha/inference/session"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/trainer"
)

// startRuntime sets the Runtime, unless the library or the provider fails.
func (d *Doctor) startRuntime() []Finding {
	settings := d.Settings.Inference
	path, err := ortlib.Find(settings.Library, settings.Provider == inference.CUDA)
	var version string
	if err == nil {
		version, err = session.LoadLibrary(path)
	}
	if err != nil {
		return []Finding{FromError("library", Failure, err), found("provider", Skipped, "it needs the library")}
	}
	library := found("library", OK, "ONNX Runtime %s, at %s", version, path)
	if d.Runtime, err = service.NewRuntime(settings); err != nil {
		return []Finding{library, FromError("provider", Failure, err)}
	}
	return []Finding{library, found("provider", OK, "%s", d.Runtime.Fingerprint())}
}

// checkTrainer only warns, as scoring needs no Python.
func checkTrainer(ctx context.Context) []Finding {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	python, err := trainer.CheckPython(ctx)
	if err != nil {
		finding := FromError("trainer", Warning, err)
		finding.Detail += ", which only training needs"
		return []Finding{finding}
	}
	return []Finding{found("trainer", OK, "%s has every package", python)}
}
