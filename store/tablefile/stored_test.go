package tablefile

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

func TestEveryTypeReadsBackAsWrittenAcrossPagesAndRowGroups(t *testing.T) {
	schema := &dataset.Schema{Fields: []dataset.Field{{Name: "time", Type: dataset.Time}, {Name: "symbol", Type: dataset.Symbol}, {Name: "close"}}}
	for _, kind := range []dataset.Type{dataset.Number, dataset.Text, dataset.Date, dataset.Flag, dataset.Integer} {
		schema.Fields = append(schema.Fields, dataset.Field{Name: fmt.Sprint("sparse", kind), Type: kind, Nullable: true})
	}
	random, want := rand.New(rand.NewPCG(1, 2)), dataset.NewTable(schema)
	for row := range 60_001 {
		values := []any{
			1_700_000_000 + row, market.NewSymbol(600_000+row%500, market.SH), float64(random.IntN(5000)) / 100,
			random.NormFloat64(), fmt.Sprint("名", row/3), market.Date(19_000 + row), row%3 == 0, row,
		}
		for i := 3; i < len(values); i++ {
			if random.IntN(60_000) < row-5000 { // none absent at first, and most in the end
				values[i] = nil
			}
		}
		want.Append(values...)
	}
	var content bytes.Buffer
	writer := must.Get(NewParquet(&content, want, "a note"))
	for _, part := range [][2]int{{0, 1}, {1, 20_001}, {20_001, want.Len()}} { // the short ones share a row group
		must.Do(writer.Write(want.Slice(part[0], part[1])))
	}
	must.Do(writer.Close())
	got := dataset.NewTable(schema)
	if note := must.Get(ReadStored(content.Bytes(), got)); note != "a note" || got.Len() != want.Len() {
		t.Fatalf("the note is %q, and there are %d rows", note, got.Len())
	}
	for i, column := range want.Columns {
		for row := range want.Len() {
			if read, written := got.Columns[i].Format(row), column.Format(row); read != written {
				t.Fatalf("%s of row %d is %q, not %q", column.Name, row, read, written)
			}
		}
	}
}
