//go:build integration

package ingest

import (
	"os"
	"testing"

	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/stack"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

func TestMain(m *testing.M) { os.Exit(stack.Main(m)) }

func TestAQueryIsReadAsAFileWouldBe(t *testing.T) {
	server := stack.SharedClickHouse(t)
	settings := server.Settings(t)
	table := settings.Database + ".daily"
	server.Query(t, "default", "CREATE DATABASE "+settings.Database)
	server.Query(t, "default", "CREATE TABLE "+table+` (ts_code LowCardinality(String), trade_date Date, open Float32, high Decimal(9, 2),
		low Decimal(38, 4), close Float64, pre_close Nullable(Decimal(9, 2)), vol Float64, amount Nullable(Float64), st Bool, tags Array(String))
		ENGINE = MergeTree ORDER BY trade_date`)
	server.Query(t, "default", "INSERT INTO "+table+` VALUES
		('600123.SH', '2024-03-14', 8.1, 8.3, 8.05, 8.2, 8.13, 12345.67, 10098.758, true, ['a']),
		('600123.SH', '2024-03-15', 8.1, 8.3, 8.05, 8.2, 8.2, 1, NULL, false, []),
		('600123.SH', '2024-03-18', 8.1, 8.3, 8.05, 8.2, NULL, 1, 0.82, false, [])`)
	read := func(schema *dataset.Schema, query string) (*dataset.Table, []dataset.Refusal, error) {
		var tables []*dataset.Table
		var refusals []dataset.Refusal
		_, err := FileReader{Schema: schema, Today: today}.ReadQuery(t.Context(), settings, query, func(chunk Chunk) error {
			tables, refusals = append(tables, chunk.Table), append(refusals, chunk.Refusals...)
			return nil
		})
		return dataset.Merge(schema, tables...), refusals, err
	}

	got, refusals, err := read(dataset.DailyBars, "SELECT * FROM "+table+" WHERE ts_code != '?' ORDER BY trade_date;\n")
	must.Do(err)
	expect(t, text(got), madeUpBar+",,true,\n2024-03-15,600123.SH,8.1,8.3,8.05,8.2,8.2,100,,,,false,\n")
	if len(refusals) != 1 || refusals[0].Row != 3 || refusals[0].Reason != dataset.MissingValue {
		t.Errorf("refused %v", refusals)
	}

	got, refusals, err = read(dataset.MinuteBars, `SELECT toDateTime('2024-03-14 01:31:00', 'UTC') AS time,
		toFixedString(toString(600000 + number), 9) AS code, 8 AS open, 8 AS high, 8 AS low, 8 AS close, 100 AS volume FROM numbers(70000) -- a remark`)
	if err != nil || got.Len() != 70000 || got.Column("time").Format(0) != "2024-03-14T09:31:00+08:00" {
		t.Errorf("%d minute bars, %.3v, %v", got.Len(), refusals, err)
	}

	_, _, err = read(dataset.DailyBars, "DROP TABLE "+table)
	must.Fail(t, err, "one SELECT")
	_, _, err = read(dataset.DailyBars, "SELECT trade_date FROM "+table)
	must.Fail(t, err, "query: ", "needs a column for symbol")
	_, _, err = read(dataset.Calendar, "SELECT toDate('2024-03-14') + throwIf(number = 100000) AS date FROM numbers(100001)")
	must.Fail(t, err, "throwIf")
}
