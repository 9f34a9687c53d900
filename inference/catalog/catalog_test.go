package catalog_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/dailyalpha/dailyalpha/inference/bundle"
	"github.com/dailyalpha/dailyalpha/inference/catalog"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market"
)

// source writes a bundle of the model gru, whose graph's file holds the given text.
func source(t *testing.T, firstDate, graph string) string {
	t.Helper()
	const probes = `[{"stocks":1,"inputs":{"x":[1]},"score":[1]},{"stocks":2,"inputs":{"x":[1,2]},"score":[1,2]}]`
	dir, date := t.TempDir(), market.MustDate(firstDate)
	must.Do(os.WriteFile(filepath.Join(dir, "1.onnx"), []byte(graph), 0o600))
	must.Do(os.WriteFile(filepath.Join(dir, "1.json"), []byte(probes), 0o600))
	must.Do(bundle.Write(dir, bundle.Manifest{
		Model: "gru", Kind: "gru", Label: "test", FirstDate: date, Training: bundle.Training{LabelsKnownOn: date - 1},
		Inputs: []bundle.Input{{Name: "x", FeatureSet: "x", Fingerprint: "f", Shape: []int{1}}},
		Seeds:  []bundle.Seed{{Graph: bundle.File{Name: "1.onnx"}, Probes: bundle.File{Name: "1.json"}}},
	}))
	return dir
}

func add(t *testing.T, models, firstDate, graph string) catalog.Version {
	t.Helper()
	v, err := catalog.Add(models, source(t, firstDate, graph))
	must.Do(err)
	return v
}

func read(t *testing.T, models string) *catalog.Catalog {
	t.Helper()
	c, err := catalog.ReadOver(models, nil)
	must.Do(err)
	return c
}

// checkGraphs opens the versions and compares their graphs' texts, marked if retired or starters.
func checkGraphs(t *testing.T, versions []catalog.Version, want ...string) {
	t.Helper()
	var got []string
	for _, v := range versions {
		b, err := v.Open()
		must.Do(err)
		graph, err := b.ReadGraph(b.Seeds[0])
		must.Do(err)
		if v.Retired {
			graph = append(graph, " retired"...)
		}
		if v.Starter {
			graph = append(graph, " starter"...)
		}
		got = append(got, string(graph))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheWorkspacesLatestValidVersionComesFirst(t *testing.T) {
	models, starters := t.TempDir(), t.TempDir()
	add(t, starters, "2017-01-03", "2017")
	add(t, starters, "2021-01-04", "2021")
	add(t, models, "2019-01-02", "2019")
	add(t, models, "2018-01-02", "2018")
	c, err := catalog.ReadOver(models, os.DirFS(starters))
	must.Do(err)
	checkGraphs(t, c.For("gru", market.MustDate("2017-01-02")))
	checkGraphs(t, c.For("gru", market.MustDate("2019-01-01")), "2018", "2017 starter")
	checkGraphs(t, c.For("gru", market.MustDate("2021-01-04")), "2019", "2018", "2021 starter", "2017 starter")
	checkGraphs(t, c.For("mlp", market.MaxDate))
	if !slices.Equal(c.Models(), []string{"gru"}) {
		t.Errorf("models are %v", c.Models())
	}
}

func TestReplacedAndRetiredVersionsAreKeptButNeverChosen(t *testing.T) {
	models := filepath.Join(t.TempDir(), "models")
	checkGraphs(t, read(t, models).Versions())
	for _, graph := range []string{"a", "b", "b"} {
		add(t, models, "2021-01-04", graph)
	}
	checkGraphs(t, read(t, models).Versions(), "b", "a retired")
	checkGraphs(t, read(t, models).For("gru", market.MaxDate), "b")

	date := market.MustDate("2021-01-04")
	must.Do(catalog.Retire(models, "gru", date))
	c := read(t, models)
	checkGraphs(t, c.Versions(), "a retired", "b retired")
	checkGraphs(t, c.For("gru", market.MaxDate))
	if len(c.Models()) != 0 {
		t.Errorf("models are %v", c.Models())
	}
	must.Fail(t, catalog.Retire(models, "gru", date), "no model gru 2021-01-04 in use")
	must.Fail(t, catalog.Retire(models, "..", date), "cannot name a model")
}

func TestAReaderAlwaysFindsAVersionThatIsBeingReplaced(t *testing.T) {
	if runtime.GOOS != "linux" && runtime.GOOS != "darwin" {
		t.Skip("folders cannot be swapped here")
	}
	models := t.TempDir()
	add(t, models, "2021-01-04", "first")
	done := make(chan error, 1)
	sources := []string{source(t, "2021-01-04", "a"), source(t, "2021-01-04", "b")}
	go func() {
		var err error
		for i := 0; i < 10 && err == nil; i++ {
			_, err = catalog.Add(models, sources[i%2])
		}
		done <- err
	}()
	for len(done) == 0 {
		if found := read(t, models).For("gru", market.MaxDate); len(found) != 1 {
			t.Errorf("found %d versions", len(found))
		}
	}
	must.Do(<-done)
}

func TestADamagedSourceChangesNothingAndADamagedVersionCanBeReplaced(t *testing.T) {
	models := t.TempDir()
	v := add(t, models, "2021-01-04", "a")
	damaged := source(t, "2021-01-04", "b")
	must.Do(os.WriteFile(filepath.Join(damaged, "1.onnx"), nil, 0o600))
	_, err := catalog.Add(models, damaged)
	must.Fail(t, err, "does not match its hash")
	checkGraphs(t, read(t, models).Versions(), "a")

	must.Do(os.Remove(filepath.Join(v.Dir, "1.onnx")))
	add(t, models, "2021-01-04", "a")
	checkGraphs(t, read(t, models).For("gru", market.MaxDate), "a")
}

func TestStrayFoldersAreErrors(t *testing.T) {
	for _, stray := range []string{"gru/latest", "gru/20210104", "gru/retired/old", "My Model"} {
		models := t.TempDir()
		must.Do(os.MkdirAll(filepath.Join(models, stray), 0o755))
		_, err := catalog.Read(models)
		must.Fail(t, err, fmt.Sprint(filepath.Join(models, stray), ": "))
	}
}

func TestRenamingAFolderCannotMoveAFirstDate(t *testing.T) {
	models := t.TempDir()
	v := add(t, models, "2021-01-04", "a")
	must.Do(os.Rename(v.Dir, filepath.Join(models, "gru", "2017-01-03")))
	_, err := read(t, models).Versions()[0].Open()
	must.Fail(t, err, "holds model gru 2021-01-04")
}
