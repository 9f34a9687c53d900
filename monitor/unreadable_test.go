package monitor

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
)

func (s *scene) lose(path string) { must.Do(os.Remove(filepath.Join(s.workspace.Dir(), path))) }

func has(found []Problem, code Code) bool {
	return slices.ContainsFunc(found, func(p Problem) bool { return p.Code == code })
}

func TestARunThatCannotBeReadStopsOnlyItsOwnSignal(t *testing.T) {
	s := newScene(t)
	s.settings.Signals["other"] = config.NewSignal("a", "b")
	s.publish(run.Final, monday.Close())
	s.lose(s.snapshot.Publications[0].Path)
	s.publish(run.Final, monday.Close(), func(r *run.Run) { r.Signal = "other" })
	s.expect(t, Stop, RunUnreadable)
	if status := s.assess(s.state); len(status.Problems) > 0 || status.Signals[1].Verdict != OK {
		t.Errorf("the engine has %v, and the other signal %v", status.Problems, status.Signals[1].Problems)
	}
}

func TestNamesThatCannotBeReadAreANoteAndScoresAreStillGiven(t *testing.T) {
	s := newScene(t)
	s.publish(run.Final, monday.Close())
	s.lose(s.snapshot.Datasets[dataset.Names.Name][0].Path)
	s.expect(t, OK)
	if got := s.assess(s.state).Signals[0]; !has(got.Problems, NamesFailing) || got.Top[0].Symbol != stocks[1] {
		t.Errorf("it shows %+v", got)
	}
	api := listen(t, s.Monitor) + "/api/"
	for path, want := range map[string]int{
		"scores": http.StatusOK, "stock?q=600000": http.StatusOK, "stock?q=" + url.QueryEscape("浦发"): http.StatusInternalServerError,
	} {
		if status, body := ask("GET", api+path); status != want {
			t.Errorf("%s: %d %s", path, status, body)
		}
	}
}
