package doctor

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/engine"
	"github.com/dailyalpha/dailyalpha/features/styles"
	"github.com/dailyalpha/dailyalpha/inference/catalog"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/service"
)

const models = "models"

// checkModels looks at the versions that will score the day after the history, or today if there is none.
func (d Doctor) checkModels(ctx context.Context, last *latest) (findings []Finding) {
	known, err := catalog.Read(d.Workspace.ModelsDir())
	if err != nil {
		return []Finding{FromError(models, Failure, err)}
	}
	day := d.Today
	if last != nil {
		day = last.Panel.Calendar().NextOpen(last.date)
	}
	var voters, starters []string
	readers := map[string][]string{} // by feature set
	for _, name := range slices.Sorted(maps.Keys(d.Settings.Signals)) {
		signal := d.Settings.Signals[name]
		voters, findings = append(voters, signal.Models...), append(findings, d.checkSignal(name, signal, known, day)...)
		if slices.Contains(signal.Neutralise, config.Styles) {
			readers[styles.Name] = append(readers[styles.Name], name)
		}
	}
	for _, model := range known.Models() {
		versions := known.For(model, day)
		if len(versions) == 0 || versions[0].Starter && !slices.Contains(voters, model) || ctx.Err() != nil {
			continue
		}
		version, err := d.load(versions[0])
		if err != nil {
			findings = append(findings, FromError(models, Failure, err))
			continue
		}
		for _, input := range version.Inputs {
			readers[input.FeatureSet] = append(readers[input.FeatureSet], model)
		}
		if version.Starter {
			starters = append(starters, model+" "+version.FirstDate.String())
		} else {
			findings = append(findings, d.checkAge(version, day))
		}
	}
	if starters != nil {
		findings = append(findings, found(models, Warning, "%s would be scored by starters, which have seen nothing since their dates: %s", day, strings.Join(starters, ", ")).
			advise(`run "dailyalpha train" before you trade on them`))
	}
	for _, set := range slices.Sorted(maps.Keys(readers)) {
		if last != nil && ctx.Err() == nil {
			findings = append(findings, d.checkInput(last, set, readers[set])...)
		}
	}
	return findings
}

func (d Doctor) checkSignal(name string, signal config.Signal, known *catalog.Catalog, day market.Date) []Finding {
	var lacking []string
	for _, model := range signal.Models {
		if _, trainable := d.Settings.Train.Models[model]; !trainable && !slices.Contains(known.Models(), model) {
			return []Finding{found(models, Failure, "signals.%s.models has %q, and there is no such model", name, model).
				advise(`correct the name, or add it with "dailyalpha models add"`)}
		}
		if len(known.For(model, day)) == 0 {
			lacking = append(lacking, model)
		}
	}
	if lacking == nil {
		return nil
	}
	status := Warning
	if len(lacking) == len(signal.Models) {
		status = Failure
	}
	return []Finding{found(models, status, "%s lacks a version of %s that may score %s", name, strings.Join(lacking, ", "), day).advise(`run "dailyalpha train"`)}
}

// load checks a version as scoring would: its features, its hashes and, given a runtime, its probes.
func (d Doctor) load(v catalog.Version) (*engine.Version, error) {
	b, err := v.Open()
	if err != nil {
		return nil, err
	}
	version, err := engine.NewVersion(b, v.Starter, d.SetNamed)
	if err != nil {
		return nil, err
	}
	if d.Runtime == nil {
		return version, b.Verify()
	}
	model, err := d.Runtime.Load(b)
	if err == nil {
		model.Close()
	}
	return version, err
}

func (d Doctor) checkAge(v *engine.Version, day market.Date) Finding {
	age := day - v.Training.LabelsKnownOn
	finding := found(models, OK, "%s %s has learnt from labels up to %d days before %s", v.Model, v.FirstDate, age, day)
	switch {
	case int(age) <= d.Settings.Monitor.MaxModelAgeDays:
		return finding
	case v.Kind == service.OwnKind:
		finding = finding.advise(`train it again, and add it with "dailyalpha models add"`)
	default:
		finding = finding.advise(`run "dailyalpha train"`)
	}
	finding.Status = Warning
	return finding
}

// checkInput computes a feature set on the last day, which finds whatever the data lacks for it.
func (d Doctor) checkInput(last *latest, name string, readers []string) (findings []Finding) {
	const check = "inputs"
	whose := name + ", for " + strings.Join(readers, ", ")
	set, err := d.SetNamed(name)
	if err != nil {
		return []Finding{FromError(check, Failure, err)}
	}
	u, values, err := last.FeaturesOn(last.date, set, d.Settings.Universe)
	if err != nil {
		finding := FromError(check, Failure, err)
		finding.Detail = whose + ": " + finding.Detail
		return []Finding{finding}
	}
	for _, degraded := range values.Degraded {
		findings = append(findings, found(check, Warning, "%s: %s", whose, degraded.Detail).advise("%s", cmp.Or(remedies[degraded.Reason], "import what it lacks")))
	}
	if findings == nil {
		return []Finding{found(check, OK, "%s: whole for %d stocks on %s", whose, len(u.Symbols), last.date)}
	}
	return findings
}
