package service

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/inference/bundle"
	"github.com/dailyalpha/dailyalpha/inference/drift"
	"github.com/dailyalpha/dailyalpha/internal/memfeed"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/sink"
)

func watchedDesk(t *testing.T, setup Setup) *desk {
	d := newDesk(t, setup, &memfeed.Log{})
	d.Watch = NewWatch()
	return d
}

func TestAStrayBarDoesNotHideThatTheFeedHasStopped(t *testing.T) {
	d, today := watchedDesk(t, newSetup(t, simulated.Until(days[historyDays-1])...)), days[historyDays]
	var minutes []*dataset.Table
	for _, minute := range simulated.Minutes(today, 15).Slices() {
		minutes = append(minutes, minute)
	}
	if d.send(); d.Watch.State().HasMinutes {
		t.Error("a feed that has brought no minute bars is expected to")
	}
	d.send(minutes[0], minutes[1], minutes[12].Take([]int32{0}))
	if s := d.Watch.State(); !s.HasMinutes || s.Day != today || !s.NewestMinute.Equal(today.At(10, 0)) || s.Step != 15*time.Minute {
		t.Errorf("on %s the newest minute is %s, in steps of %s", s.Day, s.NewestMinute, s.Step)
	}
}

func TestTheWatchSeesASinkFailRecoverAndRefuse(t *testing.T) {
	d := watchedDesk(t, newSetup(t, simulated.Until(days[historyDays-1])...))
	sending := Stage{Sending, config.KafkaSink}
	d.out.failWith(func(run.Publication) error { return errors.New("it is down") })
	d.send(simulated.On(days[historyDays], 0)...)
	must.Eventually(t, "the trouble", func() bool { return d.Watch.State().Troubles[sending] != "" })
	d.out.failWith(func(run.Publication) error { return sink.ErrRefused })
	must.Eventually(t, "the refusal", func() bool {
		s := d.Watch.State()
		return s.Lost[config.KafkaSink] > 0 && s.Troubles[sending] == ""
	})
}

func TestAnOrdinaryFinalIsNearItsBundlesProfile(t *testing.T) {
	setup := newSetup(t, simulated.Until(days[historyDays-1])...)
	dir := t.TempDir()
	must.Do(os.CopyFS(dir, os.DirFS(filepath.Join(setup.Workspace.ModelsDir(), "fast", longAgo.String()))))
	must.Fail(t, setup.ProfileBundle(context.Background(), dir), "model fast", "0 of its validation days")

	manifest := must.Get(bundle.Open(os.DirFS(dir))).Manifest
	last := days[historyDays-1]
	manifest.FirstDate, manifest.Training.ValidationFrom, manifest.Training.ValidationTo, manifest.Training.LabelsKnownOn = last+1, days[30], last, last
	must.Do(bundle.Write(dir, manifest))
	must.Do(setup.ProfileBundle(context.Background(), dir))
	must.Get(setup.AddBundle(dir))

	d := watchedDesk(t, setup)
	d.send(simulated.On(days[historyDays], 0)...)
	state := d.Watch.State()
	sample := state.Samples["fast"]
	profile := sample.Bundle.Profile
	inputs, _ := drift.OfInput(manifest.Inputs[0], sample.Inputs["window30"]).From(profile.Inputs["window30"])
	scores, _ := drift.OfScores(sample.Scores).From(profile.Scores)
	if sample.Date != days[historyDays] || profile.Days != profileDays || min(inputs, scores) == 0 || max(inputs, scores) > 3 {
		t.Errorf("on %s, against %d days, the inputs drift by %v and the scores by %v", sample.Date, profile.Days, inputs, scores)
	}
	if got := state.LabelsKnownOn[sample.Bundle.Hash]; got != last {
		t.Errorf("the watch has %s for the day that its labels were known", got)
	}
	if ics := state.ICs[Measure{"slow", "return10"}]; len(ics.Values) < d.expect(1, run.Final).Models[1].ICs || len(ics.Values) == 0 {
		t.Errorf("the watch has %d ICs, fewer than the vote", len(ics.Values))
	}
}
