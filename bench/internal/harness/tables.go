package harness

import (
	"path/filepath"
	"time"

	"github.com/dailyalpha/dailyalpha/ingest"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/research/scores"
	"github.com/dailyalpha/dailyalpha/store/tablefile"
)

// ReadTable returns the records that import would accept from the files, sorted.
func ReadTable(schema *dataset.Schema, paths ...string) (*dataset.Table, error) {
	var tables []*dataset.Table
	for _, path := range paths {
		err := ingest.FileReader{Schema: schema, Today: market.DateOf(time.Now())}.Read(path, func(chunk ingest.Chunk) error {
			tables = append(tables, chunk.Table)
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return dataset.Merge(schema, tables...), nil
}

// WriteTables writes each table to a Parquet file in dir, named after its schema.
func WriteTables(dir string, tables ...*dataset.Table) error {
	for _, t := range tables {
		path := filepath.Join(dir, t.Schema.Name+".parquet")
		if _, err := tablefile.Create(path, func(emit func(*dataset.Table) error) error { return emit(t) }); err != nil {
			return err
		}
	}
	return nil
}

// ScoresTable returns a row for each day and stock, as a user's file of scores has.
func ScoresTable(days []scores.Day) *dataset.Table {
	t := dataset.NewTable(&dataset.Schema{Name: "scores", Fields: []dataset.Field{
		{Name: "date", Type: dataset.Date}, {Name: "symbol", Type: dataset.Symbol}, {Name: "score"},
	}})
	for _, day := range days {
		for i, symbol := range day.Symbols {
			t.Append(day.Date, symbol, day.Scores[i])
		}
	}
	return t
}
