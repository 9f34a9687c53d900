package bundle_test

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/dailyalpha/dailyalpha/inference/bundle"
)

const manifestSeed = `{"format":1,"model":"m","kind":"k","label":"l","first_date":"2021-01-04","outputs":{"score":"s"},
"inputs":[{"name":"x","feature_set":"f","fingerprint":"1","shape":[2]}],"training":{"labels_known_on":"2020-12-31"},
"seeds":[{"seed":0,"graph":{"name":"g","sha256":"HASH"},"probes":{"name":"p","sha256":"HASH"}}]}`

func FuzzABundleIsRefusedOrSafeToUse(f *testing.F) {
	f.Add(manifestSeed, probes)
	f.Fuzz(func(t *testing.T, manifest, probes string) {
		hashed := strings.ReplaceAll(manifest, "HASH", fmt.Sprintf("%x", sha256.Sum256([]byte(probes))))
		b, err := bundle.Open(fstest.MapFS{bundle.ManifestName: {Data: []byte(hashed)}, "p": {Data: []byte(probes)}})
		if err != nil {
			if manifest == manifestSeed {
				t.Fatal(err)
			}
			return
		}
		if b.FirstDate <= b.Training.LabelsKnownOn || !fs.ValidPath(b.Model+"/"+b.Seeds[0].Graph.Name) {
			t.Fatalf("it took %+v", b.Manifest)
		}
		read, _ := b.ReadProbes(b.Seeds[0])
		for _, probe := range read {
			for _, input := range b.Inputs {
				if len(probe.Inputs[input.Name]) != input.Len(probe.Stocks) || len(probe.Score) != probe.Stocks {
					t.Fatalf("it took the probe %+v for %+v", probe, input)
				}
			}
		}
	})
}
