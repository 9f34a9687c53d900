//go:build realdata

// Package realdata reads real market data for tests, from shared/data beside the repository.
package realdata

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/dailyalpha/dailyalpha/ingest"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// Path returns where a file or folder of the data is, or skips the test if the data is absent.
func Path(t *testing.T, name string) string {
	t.Helper()
	_, source, _, _ := runtime.Caller(0)
	root := filepath.Join(filepath.Dir(source), "..", "..")
	dir := filepath.Join(root, "..", "shared", "data")
	if _, err := os.Stat(dir); err != nil {
		t.Skipf("there is no real data in %s", dir)
	}
	return filepath.Join(dir, name)
}

// Table returns the records that import would accept from the files, sorted.
func Table(t *testing.T, schema *dataset.Schema, names ...string) *dataset.Table {
	t.Helper()
	var tables []*dataset.Table
	for _, name := range names {
		must.Do(ingest.FileReader{Schema: schema, Today: market.MustDate("2100-01-01")}.Read(Path(t, name), func(chunk ingest.Chunk) error {
			tables = append(tables, chunk.Table)
			return nil
		}))
	}
	return dataset.Merge(schema, tables...)
}

// Rows returns a CSV file without its header.
func Rows(t *testing.T, name string) [][]string {
	t.Helper()
	return must.Get(csv.NewReader(strings.NewReader(string(must.Get(os.ReadFile(Path(t, name)))))).ReadAll())[1:]
}
