package ingest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var (
	textExtensions    = []string{".csv", ".tsv", ".txt", ".gz"}
	parquetExtensions = []string{".parquet", ".pq"}
	arrowExtensions   = []string{".arrow", ".arrows", ".feather", ".ipc"}
	allExtensions     = slices.Concat(textExtensions, parquetExtensions, arrowExtensions)
)

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// Files returns the paths, with each folder replaced by the CSV, Parquet and Arrow files below it in order of name,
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
			case slices.Contains(allExtensions, extension(name)):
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
			return nil, nil, fmt.Errorf("%s holds no file that ends in %s", root, strings.Join(allExtensions, ", "))
		}
	}
	return files, skipped, nil
}
