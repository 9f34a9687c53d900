package tablefile

import (
	"bufio"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// Create writes a .parquet or .csv file from the tables that produce emits, which must all have the same columns.
// The file appears whole or not at all, and not at all if nothing is emitted. It returns the number of rows.
func Create(path string, produce func(emit func(*dataset.Table) error) error) (rows int, err error) {
	extension := strings.ToLower(filepath.Ext(path))
	if extension != ".csv" && extension != ".parquet" {
		return 0, fmt.Errorf("%s: the name must end in .parquet or .csv", path)
	}
	pending, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o666))
	if err != nil {
		return 0, fmt.Errorf("cannot write %s: %w", path, err)
	}
	defer pending.Cleanup() //nolint:errcheck // it only removes what a failure left
	buffer := bufio.NewWriterSize(pending, 1<<20)
	var writer Writer
	err = produce(func(t *dataset.Table) (err error) {
		switch {
		case t.Len() == 0:
			return nil
		case writer != nil:
		case extension == ".csv":
			writer, err = NewCSV(buffer, t)
		default:
			writer, err = NewParquet(buffer, t, "")
		}
		if err != nil {
			return err
		}
		rows += t.Len()
		return writer.Write(t)
	})
	if err != nil || writer == nil {
		return 0, err
	}
	for _, finish := range []func() error{writer.Close, buffer.Flush, pending.CloseAtomicallyReplace} {
		if err := finish(); err != nil {
			return 0, fmt.Errorf("cannot write %s: %w", path, err)
		}
	}
	return rows, nil
}
