package store

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// CopyData commits the snapshot's datasets to another workspace, without its runs or its place in the feed.
func (s *Snapshot) CopyData(ctx context.Context, to *Workspace, progress func(done, total int)) error {
	var pieces []Piece
	for _, schema := range dataset.All {
		pieces = slices.Concat(pieces, s.Pieces(schema))
	}
	if len(pieces) == 0 {
		return fmt.Errorf("the workspace in %s has no data; choose another with --dir", s.workspace.dir)
	}
	tx := to.Begin()
	defer tx.Discard()
	for i, piece := range pieces {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := s.copyPiece(piece, tx); err != nil {
			return err
		}
		progress(i+1, len(pieces))
	}
	_, err := tx.Commit()
	return err
}

// copyPiece leaves one file.
func (s *Snapshot) copyPiece(piece Piece, tx *Tx) error {
	if len(piece.Files) > 1 {
		t, err := s.Read(piece)
		if err != nil {
			return err
		}
		return tx.Append(t)
	}
	buffer, file := spareBuffers.Get().(*bytes.Buffer), piece.Files[0]
	defer spareBuffers.Put(buffer)
	content, err := readFile(buffer, file.Path, s.workspace.places(file.Path))
	if err == nil {
		file.Path, err = tx.stageFile(stemOf(piece.Schema, piece.Name), content)
		tx.appended[piece.Schema.Name] = append(tx.appended[piece.Schema.Name], file)
	}
	return err
}
