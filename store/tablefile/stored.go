package tablefile

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// stepRows is how many values are decoded at a time: few enough to stay in the cache.
const stepRows = 2048

// smallBytes is the size of a file whose columns are cheaper to copy than to buffer.
const smallBytes = 256 << 10

// ReadStored fills an empty table from a file that NewParquet wrote, and returns its note. With column names it reads only
// those. It trusts the file, and decodes straight into the columns; ReadParquet is for anyone else's files.
func ReadStored(content []byte, t *dataset.Table, only ...string) (note string, err error) {
	properties := parquet.NewReaderProperties(memory.DefaultAllocator)
	properties.BufferedStreamEnabled = len(content) > smallBytes // or each column is first copied whole
	reader, err := file.NewParquetReader(bytes.NewReader(content), file.WithReadProps(properties))
	if err != nil {
		return "", fmt.Errorf("not a whole Parquet file: %w", err)
	}
	schema := reader.MetaData().Schema
	for i := range schema.NumColumns() {
		name := schema.Column(i).Name()
		if len(only) > 0 && !slices.Contains(only, name) {
			continue
		}
		column := t.Extend(name)
		column.Reserve(int(reader.NumRows()))
		for group := range reader.NumRowGroups() {
			if err := readChunk(reader.RowGroup(group), i, column); err != nil {
				return "", fmt.Errorf("column %s: %w", name, err)
			}
		}
	}
	if value := reader.MetaData().KeyValueMetadata().FindValue(noteKey); value != nil {
		note = *value
	}
	return note, nil
}

func readChunk(group *file.RowGroupReader, index int, column *dataset.Column) error {
	chunk, err := group.Column(index)
	if err != nil {
		return err
	}
	defer chunk.Close() //nolint:errcheck // it only gives buffers back
	rows := int(group.NumRows())
	switch chunk := chunk.(type) {
	case *file.Float64ColumnChunkReader:
		return decode(chunk, rows, &column.Numbers, math.NaN(), func(into, values []float64) {
			for i, value := range values {
				into[i] = dataset.Canonical(value)
			}
		})
	case *file.Int32ColumnChunkReader:
		return decode(chunk, rows, &column.Ints, dataset.Null, func(into []int64, days []int32) {
			for i, day := range days {
				into[i] = int64(day)
			}
		})
	case *file.Int64ColumnChunkReader:
		return decode(chunk, rows, &column.Ints, dataset.Null, func(into, values []int64) {
			for i := 0; i < len(values) && column.Type == dataset.Time; i++ {
				values[i] /= 1000
			}
			copy(into, values)
		})
	case *file.BooleanColumnChunkReader:
		return decode(chunk, rows, &column.Ints, dataset.Null, func(into []int64, flags []bool) {
			for i, flag := range flags {
				into[i] = dataset.FlagOf(flag)
			}
		})
	case *file.ByteArrayColumnChunkReader:
		if column.Type == dataset.Symbol {
			return decodeSymbols(chunk, rows, column)
		}
		last := ""
		return decode(chunk, rows, &column.Texts, "", func(into []string, texts []parquet.ByteArray) {
			for i, text := range texts {
				if string(text) != last {
					last = string(text)
				}
				into[i] = last
			}
		})
	}
	return fmt.Errorf("no table has a column of the type %s", chunk.Type())
}

func decodeSymbols(chunk *file.ByteArrayColumnChunkReader, rows int, column *dataset.Column) (err error) {
	unread := decode(chunk, rows, &column.Ints, dataset.Null, func(into []int64, texts []parquet.ByteArray) {
		for i := 0; i < len(texts) && err == nil; i++ {
			var symbol market.Symbol
			symbol, err = market.ParseSymbol(texts[i].String())
			into[i] = int64(symbol)
		}
	})
	return cmp.Or(err, unread)
}

type chunkOf[T any] interface {
	file.ColumnChunkReader
	ReadBatchInPage(rows int64, values []T, levels, repeats []int16) (read int64, present int, err error)
}

// decode appends a chunk's rows to a column that has room for them. Parquet leaves absent values out, and gives them level 0.
func decode[From, To any](chunk chunkOf[From], rows int, column *[]To, null To, convert func(into []To, values []From)) error {
	start := len(*column)
	*column = (*column)[:start+rows]
	values, levels := make([]From, min(rows, stepRows)), make([]int16, min(rows, stepRows))
	for into := (*column)[start:]; len(into) > 0; {
		read, present, err := chunk.ReadBatchInPage(int64(min(len(into), stepRows)), values, levels, nil)
		if err != nil || read == 0 {
			return cmp.Or(err, io.ErrUnexpectedEOF)
		}
		convert(into[:present], values[:present])
		for row := int(read) - 1; row >= present; row-- {
			if levels[row] == 0 {
				into[row] = null
			} else {
				present--
				into[row] = into[present]
			}
		}
		into = into[read:]
	}
	return nil
}
