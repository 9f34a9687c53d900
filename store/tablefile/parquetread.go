// Package tablefile writes tables as Parquet and CSV, and reads Parquet and Arrow as batches.
package tablefile

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"
)

const batchRows = 1 << 15 // a few batches of each open file are in memory at once

// ReadParquet hands over a file's rows in batches, which are valid only during the call. It decodes the next one meanwhile.
func ReadParquet(source parquet.ReaderAtSeeker, each func(arrow.RecordBatch) error) (err error) {
	defer func() { // values that the library has let through can still be damaged
		if problem := recover(); problem != nil {
			err = fmt.Errorf("damaged Parquet file: %v", problem)
		}
	}()
	ctx, stop := context.WithCancel(context.Background())
	batches := make(chan arrow.RecordBatch, 1)
	var undecoded error
	go func() {
		defer close(batches)
		undecoded = decodeParquet(source, func(batch arrow.RecordBatch) error {
			batch.Retain()
			batches <- batch
			return ctx.Err()
		})
	}()
	defer func() {
		stop()
		for batch := range batches { // until the source is let go of
			batch.Release()
		}
	}()
	for batch := range batches {
		if err := each(batch); err != nil {
			return err
		}
		batch.Release()
	}
	return undecoded
}

func decodeParquet(source parquet.ReaderAtSeeker, each func(arrow.RecordBatch) error) (err error) {
	budget := &Budget{}
	defer func() { // the library panics on some damaged files
		if problem := recover(); problem != nil {
			err = fmt.Errorf("damaged Parquet file: %v", problem)
		}
		if budget.IsSpent() {
			err = ErrTooLarge
		}
	}()
	reader, err := file.NewParquetReader(source)
	if err != nil {
		return fmt.Errorf("not a whole Parquet file: %w", err)
	}
	if stored := reader.MetaData().KeyValueMetadata().FindValue("ARROW:schema"); stored != nil { // see checkedMessages
		schema, _ := base64.RawStdEncoding.DecodeString(strings.TrimRight(*stored, "="))
		if _, err := readHeader(bytes.NewReader(schema)); err != nil {
			return fmt.Errorf("damaged Parquet file: its Arrow schema: %w", err)
		}
	}
	narrowEnough := int64(rowGroupValues / max(1, reader.MetaData().Schema.NumColumns()))
	properties := pqarrow.ArrowReadProperties{BatchSize: max(1, min(batchRows, narrowEnough, reader.NumRows()))}
	converter, err := pqarrow.NewFileReader(reader, properties, budget)
	if err != nil {
		return err
	}
	batches, err := converter.GetRecordReader(context.Background(), nil, nil)
	if err != nil {
		return err
	}
	defer batches.Release()
	var rows int64
	for batches.Next() {
		budget.Renew()
		rows += batches.RecordBatch().NumRows()
		if err := each(batches.RecordBatch()); err != nil {
			return err
		}
	}
	if err := batches.Err(); err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("damaged Parquet file: %w", err)
	}
	if rows != reader.NumRows() {
		return fmt.Errorf("damaged Parquet file: only %d of its %d rows can be read", rows, reader.NumRows())
	}
	return nil
}
