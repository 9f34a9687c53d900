package ingest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/store/tablefile"
)

var (
	textExtensions    = []string{".csv", ".tsv", ".txt"}
	parquetExtensions = []string{".parquet", ".pq"}
)

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// Files returns the paths, with each folder replaced by the CSV and Parquet files below it in order of name,
// and the other files that it found in those folders.
func Files(paths []string) (files, skipped []string, err error) {
	for _, root := range paths {
		info, err := os.Stat(root)
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", root, errors.Unwrap(err))
		}
		if !info.IsDir() {
			files = append(files, root)
			continue
		}
		before := len(files)
		err = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
			switch hidden := name != "." && strings.HasPrefix(filepath.Base(name), "."); {
			case err != nil:
				return err
			case hidden && entry.IsDir():
				return fs.SkipDir
			case hidden || entry.IsDir():
			case slices.Contains(textExtensions, extension(name)), slices.Contains(parquetExtensions, extension(name)):
				files = append(files, filepath.Join(root, name))
			default:
				skipped = append(skipped, filepath.Join(root, name))
			}
			return nil
		})
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", root, err)
		}
		if len(files) == before {
			return nil, nil, fmt.Errorf("%s holds no .csv or .parquet file", root)
		}
	}
	return files, skipped, nil
}

// Chunk is a part of a file: its sound records, and the others with Row set to their line or, in Parquet, number.
type Chunk struct {
	Table    *dataset.Table
	Refusals []dataset.Refusal
	Ignored  []string // the file's columns that the dataset has no use for
}

// FileReader reads files of one dataset.
type FileReader struct {
	Schema *dataset.Schema
	Names  Names
	Today  market.Date
}

// Read hands over a CSV or Parquet file chunk by chunk. After an error, nothing of the file should be kept.
func (f FileReader) Read(path string, each func(Chunk) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // only read
	var whole plausibility
	checked := func(chunk Chunk) error {
		whole.add(chunk)
		return each(chunk)
	}
	if slices.Contains(parquetExtensions, extension(path)) {
		err = f.readParquet(file, checked)
	} else {
		err = f.readCSV(file, checked)
	}
	if err == nil {
		err = whole.verdict()
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func (f FileReader) readParquet(file *os.File, each func(Chunk) error) error {
	before := 0
	_, err := tablefile.ReadParquet(file, func(batch arrow.RecordBatch) error {
		header := arrowHeader(batch.Schema())
		bound, err := bind(f.Schema, header, f.Names)
		if err != nil {
			return err
		}
		read := newRows(f.Schema, int(batch.NumRows()))
		read.addArrow(batch, bound)
		table, refusals := read.check(f.Today)
		for i := range refusals {
			refusals[i].Row += before + 1
		}
		before += read.count
		return each(Chunk{table, refusals, bound.ignored(header)})
	})
	return err
}
