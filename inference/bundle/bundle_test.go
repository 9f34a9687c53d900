package bundle_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/dailyalpha/dailyalpha/inference/bundle"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market"
)

const probes = `[{"stocks":1,"inputs":{"x":[1,2]},"score":[3]},{"stocks":2,"inputs":{"x":[1,2,3,4]},"score":[3,7]}]`

func put(t *testing.T, dir, name, content string) {
	t.Helper()
	must.Do(os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
}

// draft returns a folder with one seed's files, and a manifest for it.
func draft(t *testing.T) (string, bundle.Manifest) {
	t.Helper()
	dir := t.TempDir()
	put(t, dir, "1.onnx", "graph")
	put(t, dir, "1.json", probes)
	return dir, bundle.Manifest{
		Model: "gru", Kind: "gru", Label: "return10", FirstDate: market.MustDate("2021-01-04"),
		Inputs: []bundle.Input{{Name: "x", FeatureSet: "pair", Fingerprint: "f", Shape: []int{2}}},
		Seeds:  []bundle.Seed{{Seed: 1, Graph: bundle.File{Name: "1.onnx"}, Probes: bundle.File{Name: "1.json"}}},
		Training: bundle.Training{
			From: market.MustDate("2015-01-05"), To: market.MustDate("2020-12-15"), LabelsKnownOn: market.MustDate("2020-12-31"),
			Params: map[string]float64{"rate": 0.003},
		},
	}
}

func writeAndOpen(t *testing.T, dir string, m bundle.Manifest) *bundle.Bundle {
	t.Helper()
	must.Do(bundle.Write(dir, m))
	b, err := bundle.Open(os.DirFS(dir))
	must.Do(err)
	return b
}

func TestTheHashCoversEveryFileAndSurvivesACopy(t *testing.T) {
	dir, m := draft(t)
	b := writeAndOpen(t, dir, m)
	if !reflect.DeepEqual(b.Training, m.Training) || b.Outputs.Score != "score" || m.Seeds[0].Graph.SHA256 != "" {
		t.Errorf("wrote %+v and read %+v", m, b.Manifest)
	}
	elsewhere := t.TempDir()
	must.Do(b.CopyTo(elsewhere))
	copied, err := bundle.Open(os.DirFS(elsewhere))
	must.Do(err)
	must.Do(copied.Verify())
	if copied.Hash != b.Hash {
		t.Error("copying changed the hash")
	}

	for name, content := range map[string]string{"1.onnx": "other", "1.json": probes + "\n"} {
		put(t, dir, name, content)
		must.Fail(t, b.Verify(), "model gru 2021-01-04: "+name+" does not match its hash")
		must.Fail(t, b.CopyTo(t.TempDir()), "does not match its hash")
		before := b.Hash
		if b = writeAndOpen(t, dir, m); b.Hash == before {
			t.Errorf("the hash ignores %s", name)
		}
	}
	must.Do(os.Remove(filepath.Join(dir, "1.onnx")))
	must.Fail(t, b.Verify(), "1.onnx: file does not exist")
}

func TestWriteRefusesABadManifest(t *testing.T) {
	for want, spoil := range map[string]func(*bundle.Manifest){
		"which its labels have seen": func(m *bundle.Manifest) { m.FirstDate = m.Training.LabelsKnownOn },
		"must both be given":         func(m *bundle.Manifest) { m.Training = bundle.Training{} },
		"the last day trained":       func(m *bundle.Manifest) { m.Training.ValidationTo = m.FirstDate },
		"cannot name a model":        func(m *bundle.Manifest) { m.Model = "../gru" },
		"a plain file name":          func(m *bundle.Manifest) { m.Seeds[0].Graph.Name = "../1.onnx" },
		"seed 1 is listed twice":     func(m *bundle.Manifest) { m.Seeds = append(m.Seeds, m.Seeds[0]) },
		"there are 0 seeds":          func(m *bundle.Manifest) { m.Seeds = nil },
		"input x is listed twice":    func(m *bundle.Manifest) { m.Inputs = append(m.Inputs, m.Inputs[0]) },
		"give positive sizes":        func(m *bundle.Manifest) { m.Inputs[0].Shape = []int{1 << 20, 1 << 20} },
		"must be for each stock":     func(m *bundle.Manifest) { m.Inputs[0].PerDay = true },
		"and a fingerprint":          func(m *bundle.Manifest) { m.Inputs[0].Fingerprint = "" },
		"input x has 2 values":       func(m *bundle.Manifest) { m.Inputs[0].Shape = []int{3} },
		"0 deviations, not 1":        func(m *bundle.Manifest) { m.Outputs.Deviation = "deviation" },
	} {
		dir, m := draft(t)
		spoil(&m)
		must.Fail(t, bundle.Write(dir, m), want)
		_, err := bundle.Open(os.DirFS(dir))
		must.Fail(t, err, "manifest.json: file does not exist")
	}
}

func TestProbesMustCoverTwoBatchSizes(t *testing.T) {
	dir, m := draft(t)
	put(t, dir, "1.json", `[{"stocks":1,"inputs":{"x":[1,2]},"score":[3]}]`)
	must.Fail(t, bundle.Write(dir, m), "two batch sizes")
}

func TestOpenRefusesAnEditedManifest(t *testing.T) {
	dir, m := draft(t)
	must.Do(bundle.Write(dir, m))
	original, err := os.ReadFile(filepath.Join(dir, bundle.ManifestName))
	must.Do(err)
	for want, edit := range map[string][2]string{
		"which its labels have seen": {"2021-01-04", "2020-12-31"},
		"format is 2":                {`"format": 1`, `"novelty": 1, "format": 2`},
		`unknown field "stocks"`:     {"stocks_interact", "stocks"},
		"hexadecimal digits":         {`"sha256": "`, `"sha256": "0`},
		"invalid character":          {"\n}", "\n}}"},
		"over the limit":             {"{", "{" + strings.Repeat(" ", bundle.MaxManifestBytes)},
	} {
		put(t, dir, bundle.ManifestName, strings.Replace(string(original), edit[0], edit[1], 1))
		_, err := bundle.Open(os.DirFS(dir))
		must.Fail(t, err, want)
	}
}
