package ingest

import (
	"bytes"
	"errors"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/store/tablefile"
)

// Limits on one Arrow message, beside that on what it unpacks to.
const (
	maxArrowRows  = 2_000_000
	maxArrowBytes = 64 << 20
)

// addStream adds the records of an Arrow IPC stream. After a refusal the caller takes back those that were added.
func (r *rows) addStream(message []byte) *dataset.Refusal {
	if len(message) > maxArrowBytes {
		return dataset.Refuse(dataset.TooLarge, "an Arrow message of %d bytes is over the limit of %d", len(message), maxArrowBytes)
	}
	start := r.count
	var bound binding
	err := tablefile.ReadArrow(bytes.NewReader(message), &tablefile.Budget{}, func(batch arrow.RecordBatch) (err error) {
		if bound == nil {
			if bound, err = bind(r.table.Schema, arrowHeader(batch.Schema())); err != nil {
				return refuseColumns(err)
			}
		}
		rows := min(batch.NumRows(), maxArrowRows+1) + int64(r.count-start)
		if rows > maxArrowRows {
			return dataset.Refuse(dataset.TooLarge, "the Arrow stream has more than the limit of %d records", maxArrowRows)
		}
		if 8*rows*int64(bound.count()) > tablefile.MaxBatchBytes { // a column of nulls takes no room until it is read
			return tablefile.ErrTooLarge
		}
		r.addArrow(batch, bound)
		return nil
	})
	if refusal, refused := errors.AsType[*dataset.Refusal](err); refused {
		return refusal
	}
	switch {
	case err == nil, errors.Is(err, tablefile.ErrCutShort) && r.count > start: // the format lets a writer leave out the end
		return nil
	case errors.Is(err, tablefile.ErrTooLarge):
		return dataset.Refuse(dataset.TooLarge, "the Arrow stream is too large: %v", err)
	}
	return dataset.Refuse(dataset.Malformed, "%v", err)
}
