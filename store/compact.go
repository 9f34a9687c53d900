package store

import (
	"slices"

	"github.com/dailyalpha/dailyalpha/internal/parallel"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// Compact rewrites as one file each wanted piece that has several, counting the files that the transaction has
// appended. Files that others append before the commit stay, and come later. It returns the change in the
// dataset's number of records, where the stored pieces were compact, and whether any stored file goes or comes.
func (tx *Tx) Compact(s *Snapshot, schema *dataset.Schema, wanted func(Piece) bool) (grown int, changed bool, err error) {
	stored := s.Datasets[schema.Name]
	pieces := piecesOf(schema, slices.Concat(stored, tx.appended[schema.Name]))
	pieces = slices.DeleteFunc(pieces, func(piece Piece) bool { return !wanted(piece) })
	merged := make([]File, len(pieces))
	if err := parallel.Try(len(pieces), func(i int) (err error) {
		merged[i], err = tx.merge(pieces[i])
		return err
	}); err != nil {
		return 0, false, err
	}
	for _, file := range merged {
		inPiece := func(other File) bool { return other.Piece == file.Piece }
		replaced := slices.DeleteFunc(slices.Clone(stored), func(other File) bool { return !inPiece(other) })
		tx.appended[schema.Name] = slices.DeleteFunc(tx.appended[schema.Name], inPiece)
		if slices.Equal(replaced, []File{file}) {
			continue
		}
		changed, grown = true, grown+file.Rows
		for _, old := range replaced {
			grown -= old.Rows
		}
		tx.change(func(m *Manifest) (err error) {
			m.Datasets[schema.Name], err = replaceFiles(m.Datasets[schema.Name], replaced, file)
			return err
		})
	}
	return grown, changed, nil
}

func (tx *Tx) merge(piece Piece) (File, error) {
	if len(slices.Compact(slices.Clone(piece.Files))) == 1 { // as when an import is repeated
		return piece.Files[0], nil
	}
	tables, err := readFiles(piece, func(name string) []string {
		tx.mu.Lock()
		defer tx.mu.Unlock()
		if waiting, staged := tx.staged[name]; staged {
			return []string{waiting}
		}
		return tx.workspace.places(name)
	})
	if err != nil {
		return File{}, err
	}
	return tx.stagePiece(dataset.Merge(piece.Schema, tables...))
}

// replaceFiles puts a merged file in the place of the first files of its piece, if they are still the expected ones.
func replaceFiles(files, expected []File, merged File) ([]File, error) {
	var others, piece []File
	for _, file := range files {
		if file.Piece == merged.Piece {
			piece = append(piece, file)
		} else {
			others = append(others, file)
		}
	}
	if len(piece) < len(expected) || !slices.Equal(piece[:len(expected)], expected) {
		return nil, errOvertaken
	}
	return slices.Concat(others, []File{merged}, piece[len(expected):]), nil
}
