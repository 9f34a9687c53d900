package tablefile

import (
	"encoding/binary"
	"math"
	"math/bits"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/metadata"
	"github.com/klauspost/compress/s2"

	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// pageRows is few enough for a page to stay in the cache.
const pageRows = 1 << 13

// chunkEncoder writes one column of a row group after another. It takes the machine to be little-endian, as Arrow does.
type chunkEncoder struct {
	dictionary
	present               dataset.Column // the values of a column in which some are absent
	levels                []uint32       // 1 for each row that has a value
	codes                 []uint32       // each value's place in the dictionary, or a flag's bit
	entries, page, packed []byte
}

var spareEncoders = sync.Pool{New: func() any { return &chunkEncoder{} }}

func (e *chunkEncoder) write(out *counter, chunk *metadata.ColumnChunkMetaDataBuilder, column *dataset.Column) error {
	values, encoding := e.withoutAbsent(column), parquet.Encodings.Plain
	statistics := metadata.EncodedStatistics{HasNullCount: true, NullCount: int64(column.Len() - values.Len())}
	entries := e.encode(values, &statistics)
	statistics.ApplyStatSizeLimits(dataset.MaxTextBytes)
	chunk.SetStats(statistics)
	// Snappy takes as long as all the rest of writing and reading, so it must save a quarter of the first page.
	// Texts are few, and their dictionary always gains.
	codec := compress.Codecs.Snappy
	if e.fillPage(column, values, 0, 0, entries); column.Type != dataset.Text && 4*len(e.compressed()) > 3*len(e.page) {
		codec, chunk.Contents().MetaData.Codec = compress.Codecs.Uncompressed, 0
	}
	pages, err := file.NewPageWriter(out, codec, compress.DefaultCompressionLevel, chunk, -1, -1, memory.DefaultAllocator, false, nil, nil)
	if err == nil && entries > 0 {
		encoding = parquet.Encodings.RLEDict
		_, err = pages.WriteDictionaryPage(file.NewDictionaryPage(memory.NewBufferBytes(e.entries), int32(entries), parquet.Encodings.Plain))
	}
	for row, from := 0, 0; row < column.Len() && err == nil; row += pageRows {
		from = e.fillPage(column, values, row, from, entries)
		content, rows := e.page, int32(min(pageRows, column.Len()-row))
		if codec == compress.Codecs.Snappy {
			content = e.compressed()
		}
		rle := parquet.Encodings.RLE
		_, err = pages.WriteDataPage(file.NewDataPageV1(memory.NewBufferBytes(content), rows, encoding, rle, rle, int32(len(e.page))))
	}
	if err != nil {
		return err
	}
	return pages.Close(entries > 0, false)
}

// compressed takes the usual effort. The library's own codec searches harder.
func (e *chunkEncoder) compressed() []byte {
	e.packed = s2.EncodeSnappy(e.packed[:cap(e.packed)], e.page)
	return e.packed
}

// fillPage encodes the page that starts at a row, and at a place in the column's values. It returns the next such place.
func (e *chunkEncoder) fillPage(column, values *dataset.Column, row, from, entries int) (to int) {
	to = from + e.startPage(column, values.Len(), row, min(pageRows, column.Len()-row))
	e.appendValues(values, from, to, entries)
	return to
}

// withoutAbsent also sets the levels, if some values are absent and some are not.
func (e *chunkEncoder) withoutAbsent(column *dataset.Column) *dataset.Column {
	if !column.Nullable || !column.HasNull() {
		return column
	}
	e.present.Field, e.levels = column.Field, e.levels[:0]
	if e.present.Truncate(0); column.IsAllNull() {
		return &e.present
	}
	switch column.Type {
	case dataset.Number:
		e.present.Numbers, e.levels = sift(e.present.Numbers, e.levels, column.Numbers, math.IsNaN)
	case dataset.Text:
		e.present.Texts, e.levels = sift(e.present.Texts, e.levels, column.Texts, func(text string) bool { return text == "" })
	default:
		e.present.Ints, e.levels = sift(e.present.Ints, e.levels, column.Ints, func(value int64) bool { return value == dataset.Null })
	}
	return &e.present
}

func sift[T any](present []T, levels []uint32, values []T, isAbsent func(T) bool) ([]T, []uint32) {
	for _, value := range values {
		if isAbsent(value) {
			levels = append(levels, 0)
		} else {
			present, levels = append(present, value), append(levels, 1)
		}
	}
	return present, levels
}

// startPage writes the levels of some rows, of a column that has so many values in all, and returns how many they have.
func (e *chunkEncoder) startPage(column *dataset.Column, values, row, rows int) (present int) {
	if e.page = e.page[:0]; !column.Nullable {
		return rows
	}
	e.page = append(e.page, 0, 0, 0, 0)
	switch values {
	case 0:
		e.page = appendRun(e.page, 0, rows, 1)
	case column.Len():
		e.page, present = appendRun(e.page, 1, rows, 1), rows
	default:
		e.page = appendHybrid(e.page, e.levels[row:row+rows], 1)
		for _, level := range e.levels[row : row+rows] {
			present += int(level)
		}
	}
	binary.LittleEndian.PutUint32(e.page, uint32(len(e.page)-4))
	return present
}

func (e *chunkEncoder) appendValues(values *dataset.Column, from, to, entries int) {
	switch {
	case entries > 0:
		width := max(1, bits.Len(uint(entries-1)))
		e.page = appendHybrid(append(e.page, byte(width)), e.codes[from:to], width)
	case from == to:
	case values.Type == dataset.Flag:
		e.page = appendPacked(e.page, e.codes[from:to], 1)
	case values.Type == dataset.Number:
		e.page = append(e.page, arrow.GetBytes(values.Numbers[from:to])...)
	default:
		e.page = append(e.page, arrow.GetBytes(values.Ints[from:to])...)
	}
}
