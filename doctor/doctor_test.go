package doctor_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/doctor"
	"github.com/dailyalpha/dailyalpha/features/sets"
	"github.com/dailyalpha/dailyalpha/inference/inferencetest"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/store"
)

var simulated = sim.New(sim.Options{Seed: 1, Stocks: 120, Days: 70})

// newDoctor has one quick model in its one signal, and no Python.
func newDoctor(t *testing.T, tables ...*dataset.Table) doctor.Doctor {
	t.Setenv("DAILYALPHA_PYTHON", filepath.Join(t.TempDir(), "absent"))
	d := doctor.Doctor{Workspace: store.Open(t.TempDir()), Settings: config.Default(), Today: simulated.Days[69]}
	d.Settings.Inference.Library = inferencetest.Library(t)
	d.Settings.Signals = map[string]config.Signal{"quick": config.NewSignal("mlp")}
	d.SetNamed = must.Get(sets.Load(d.Workspace.Dir(), d.Settings.Features)).Named
	if len(tables) > 0 {
		must.Do(service.Store(d.Workspace, tables...))
	}
	return d
}

// expect requires a check's findings to be just those wanted, each as "status: part of its text".
func expect(t *testing.T, findings []doctor.Finding, check string, wanted ...string) {
	t.Helper()
	findings = slices.DeleteFunc(slices.Clone(findings), func(f doctor.Finding) bool { return f.Check != check })
	if !slices.EqualFunc(findings, wanted, func(f doctor.Finding, want string) bool {
		status, text, _ := strings.Cut(want, ": ")
		needsAdvice := f.Status == doctor.Failure || f.Status == doctor.Warning
		return string(f.Status) == status && strings.Contains(f.Detail+" -> "+f.Advice, text) && (f.Advice != "" || !needsAdvice)
	}) {
		t.Errorf("got %q, want %q", findings, wanted)
	}
}

func only(schemas ...*dataset.Schema) (tables []*dataset.Table) {
	for _, schema := range schemas {
		tables = append(tables, simulated.Table(schema))
	}
	return tables
}

func TestAbsentAndStaleReferenceDataIsNamed(t *testing.T) {
	d := newDoctor(t, simulated.Table(dataset.DailyBars), simulated.Table(dataset.IndexStates).Between(0, simulated.Days[40]))
	d.Settings.Signals["neutral"] = config.Signal{Models: []string{"mlp"}, Neutralise: []string{config.Industry, config.Styles}}
	d.Today += 30
	findings := d.Run(t.Context())
	expect(t, findings, "data", "warning: are lacking")
	expect(t, findings, "reference", "warning: import securities", "warning: that neutral is neutralised against", "warning: no calendar",
		"warning: index_states ends on "+simulated.Days[40].String(), "skipped: industries")
	if !slices.ContainsFunc(findings, func(f doctor.Finding) bool {
		return f.Status == doctor.Warning && strings.HasPrefix(f.Detail, "styles, for neutral") && strings.Contains(f.Detail, "fundamentals")
	}) {
		t.Errorf("nothing says that styles lacks fundamentals: %q", findings)
	}
}

func TestTooLittleHistoryForAModelIsAFailure(t *testing.T) {
	findings := newDoctor(t, simulated.Until(simulated.Days[20])...).Run(t.Context())
	expect(t, findings, "inputs", "failure: window30, for mlp: too little history")
}

func TestADamagedFileIsAFailure(t *testing.T) {
	d := newDoctor(t, simulated.Until(market.MaxDate)...)
	file := must.Get(d.Workspace.Snapshot()).Pieces(dataset.DailyBars)[1].Files[0].Path
	path := filepath.Join(d.Workspace.Dir(), file)
	must.Do(os.Remove(path))
	must.Do(os.WriteFile(path, []byte("PAR1"), 0o600))
	expect(t, d.Run(t.Context()), "data", "failure: "+file)
}

func TestAPythonWithoutThePackagesIsNamed(t *testing.T) {
	d, python := newDoctor(t), filepath.Join(t.TempDir(), "python")
	must.Do(os.WriteFile(python, []byte("#!/bin/sh\nexec python3 -S \"$@\"\n"), 0o700)) // -S hides every package
	t.Setenv("DAILYALPHA_PYTHON", python)
	expect(t, d.Run(t.Context()), "trainer", "warning: torch")
}
