package tablefile

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/parquet/file"

	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

func encoded(t *dataset.Table) []byte {
	var content bytes.Buffer
	writer := must.Get(NewParquet(&content, t, ""))
	must.Do(writer.Write(t))
	must.Do(writer.Close())
	return content.Bytes()
}

// Runs of random lengths, of values and of their absence, begin and end anywhere in a group of eight and in a page.
func TestArrowsOwnReaderFindsWhatWasWrittenWhateverTheRuns(t *testing.T) {
	schema := &dataset.Schema{Fields: []dataset.Field{
		{Name: "date", Type: dataset.Date}, {Name: "close", Nullable: true}, {Name: "volume", Nullable: true}, {Name: "symbol", Type: dataset.Symbol},
		{Name: "name", Type: dataset.Text, Nullable: true}, {Name: "st", Type: dataset.Flag, Nullable: true}, {Name: "never", Nullable: true},
	}}
	random := rand.New(rand.NewPCG(3, 4))
	for _, rows := range []int{0, 1, 7, 8, 9, 17, 100, 1000, pageRows, pageRows + 1, 3*pageRows + 5, 70_000} {
		longest, distinct := 1+random.IntN(40), 1<<random.IntN(18)
		if rows == 70_000 { // more values than the dictionary starts with room for
			longest, distinct = 1, 1<<19
		}
		want := dataset.NewTable(schema)
		for want.Len() < rows {
			n := random.IntN(distinct)
			values := []any{market.Date(n), float64(n) / 100, float64(n), market.NewSymbol(n, market.SZ), market.Date(n).String(), n%2 == 0}
			if random.IntN(4) == 0 {
				values[1], values[2], values[4], values[5] = nil, nil, nil, nil
			}
			for range min(1+random.IntN(longest), rows-want.Len()) {
				want.Append(values...)
			}
		}
		read := 0
		must.Do(ReadParquet(bytes.NewReader(encoded(want)), func(batch arrow.RecordBatch) error {
			if !array.RecordEqual(asWritten(batch, want), want.Slice(read, read+int(batch.NumRows())).Arrow()) {
				t.Fatalf("of %d rows in runs of up to %d, those from %d differ", rows, longest, read)
			}
			read += int(batch.NumRows())
			return nil
		}))
		if read != rows {
			t.Fatalf("read %d of %d rows", read, rows)
		}
	}
}

// asWritten drops the metadata that the reader adds to each field.
func asWritten(batch arrow.RecordBatch, t *dataset.Table) arrow.RecordBatch {
	return array.NewRecordBatch(t.ArrowSchema(), batch.Columns(), batch.NumRows())
}

// Other tools skip a row group by these, so a wrong one would lose records without a word.
func TestStatisticsBoundTheKeysAndCountTheAbsent(t *testing.T) {
	names := dataset.NewTable(dataset.Names)
	names.Append(market.Date(19_001), market.NewSymbol(600_000, market.SH), "b", 3)
	names.Append(market.Date(19_000), market.Cash, "名")
	names.Append(market.Date(19_256), market.NewSymbol(1, market.SZ), "a")
	group := must.Get(file.NewParquetReader(bytes.NewReader(encoded(names)))).MetaData().RowGroup(0)
	var bounds []string
	var absent []int64
	for i := range names.Columns {
		statistics := must.Get(must.Get(group.ColumnChunk(i)).Statistics())
		if absent = append(absent, statistics.NullCount()); statistics.HasMinMax() {
			bounds = append(bounds, string(statistics.EncodeMin()), string(statistics.EncodeMax()))
		}
	}
	want := []string{"\x38\x4a\x00\x00", "\x38\x4b\x00\x00", "000001.SZ", "CASH", "a", "名"}
	if !slices.Equal(bounds, want) || !slices.Equal(absent, []int64{0, 0, 0, 2}) {
		t.Errorf("the bounds are %q, and the absent %v", bounds, absent)
	}
}
