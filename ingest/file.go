package ingest

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"golang.org/x/text/encoding"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/store/tablefile"
)

// A gz, Parquet or Arrow file may unpack to so many times its size, or to smallBytes. Market data packs 3 to 30 times.
const (
	maxExpansion = 200
	smallBytes   = 64 << 20
)

var errExpands = fmt.Errorf("it unpacks to more than the limit of %d times its size; unpack it first, or save it without compression", maxExpansion)

// FileReader reads files of one dataset. It is safe for concurrent use.
type FileReader struct {
	Schema *dataset.Schema
	Names  Names
	// Units are what a field's values are multiplied by, whatever the layout or the header says.
	Units map[string]float64
	// Encoding is that of text without a byte-order mark. If nil it is the vendor's, or else UTF-8.
	Encoding encoding.Encoding
	Today    market.Date
	// AsTraded is the user's word that prices are as traded and volumes in shares, where amounts do not show it.
	AsTraded bool
	relay    *relay
}

// Read hands over a file chunk by chunk. After an error, nothing of the file should be kept.
func (f FileReader) Read(path string, each func(Chunk) error) error {
	_, err := f.ReadFile(path, each)
	return err
}

// ReadFile is Read that also returns what it understood, even of a file that it refuses.
func (f FileReader) ReadFile(path string, each func(Chunk) error) (Reading, error) {
	defer f.relay.pass()
	file, err := os.Open(path)
	if err != nil {
		return Reading{}, err
	}
	defer file.Close() //nolint:errcheck // only read
	info, err := file.Stat()
	if err != nil {
		return Reading{}, err
	}
	return f.read(path, file, info.Size(), each)
}

// content is an open file.
type content interface {
	io.ReadSeeker
	io.ReaderAt
}

func (f FileReader) read(path string, file content, size int64, each func(Chunk) error) (_ Reading, err error) {
	s := &source{FileReader: f, each: each, symbol: symbolInName(path)}
	s.share = func() float64 {
		at, _ := file.Seek(0, io.SeekCurrent) // a pipe has no place, and no size either
		return float64(min(at, size)) / float64(max(1, size))
	}
	limit := max(smallBytes, maxExpansion*size)
	switch kind := extension(path); {
	case slices.Contains(parquetExtensions, kind):
		s.share = func() float64 { return 0 }
		err = tablefile.ReadParquet(file, s.batchReader(limit, &tablefile.Budget{}))
	case slices.Contains(arrowExtensions, kind):
		budget := &tablefile.Budget{}
		err = tablefile.ReadArrow(bufio.NewReader(file), budget, s.batchReader(limit, budget))
	case kind == ".gz":
		err = s.readGzip(file, limit)
	default:
		err = s.readCSV(file)
	}
	if err == nil {
		err = s.end()
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return s.Reading, err
}

// batchReader returns what takes each batch of a Parquet or Arrow file, up to so many bytes in all.
func (s *source) batchReader(left int64, budget *tablefile.Budget) func(arrow.RecordBatch) error {
	const chunkRows = 1 << 17
	records := 0
	return func(batch arrow.RecordBatch) error {
		if s.plan == nil {
			if err := s.start(s.FileReader.plan(arrowHeader(batch.Schema()), s.symbol)); err != nil {
				return err
			}
		}
		for _, column := range batch.Columns() {
			// A column of nulls takes no room until it is read.
			if left -= max(int64(column.Data().SizeInBytes()), 8*min(batch.NumRows(), left+1)); left < 0 {
				return errExpands
			}
		}
		for from := int64(0); from < batch.NumRows(); from += chunkRows {
			part := batch.NewSlice(from, min(from+chunkRows, batch.NumRows()))
			s.expect(int(part.NumRows()))
			s.rows.addArrow(part, s.plan.bound)
			for range part.NumRows() {
				records++
				s.lines = append(s.lines, records)
			}
			if err := s.pause(); err != nil {
				return err
			}
		}
		budget.Renew()
		return nil
	}
}
