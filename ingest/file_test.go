package ingest

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/store/tablefile"
)

const (
	header   = "date,symbol,open,high,low,close,pre_close,volume,amount,st\n"
	firstBar = "2024-03-14,600000.SH,7.1,7.25,7.05,7.2,7.1,1234500,8851365,false\n"
	lastBar  = "2024-03-15,000001.SZ,1010.5,1020,1001,1012.25,1008,2000,2022000,true\n"
	clean    = header + firstBar + lastBar
)

var today = market.MustDate("2025-01-01")

// text gives a table's exact content, for comparing.
func text(t *dataset.Table) string {
	var out bytes.Buffer
	writer := must.Get(tablefile.NewCSV(&out, t))
	must.Do(writer.Write(t))
	must.Do(writer.Close())
	return out.String()
}

func readPath(reader FileReader, path string) (string, []dataset.Refusal, error) {
	var tables []*dataset.Table
	var refusals []dataset.Refusal
	reader.Today = today
	err := reader.Read(path, func(chunk Chunk) error {
		tables, refusals = append(tables, chunk.Table), append(refusals, chunk.Refusals...)
		return nil
	})
	return text(dataset.Merge(reader.Schema, tables...)), refusals, err
}

func readContent(t *testing.T, reader FileReader, name, content string) (string, []dataset.Refusal, error) {
	path := filepath.Join(t.TempDir(), name)
	must.Do(os.WriteFile(path, []byte(content), 0o600))
	return readPath(reader, path)
}

func readBars(t *testing.T, content string) (string, []dataset.Refusal, error) {
	return readContent(t, FileReader{Schema: dataset.DailyBars}, "bars.csv", content)
}

func TestFilesAsPeopleSaveThemGiveTheCleanResult(t *testing.T) {
	want, _, _ := readBars(t, clean)
	if !strings.Contains(want, "2024-03-15,000001.SZ,1010.5,1020,1001,1012.25,1008,2000,2022000,,,true,") {
		t.Fatalf("the clean file gives %s", want)
	}
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	for name, content := range map[string]string{
		"Windows":            "\ufeff" + replace("\n", "\r\n"),
		"old Mac":            replace("\n", "\r"),
		"UTF-16":             must.Get(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(replace(",", "\t"))),
		"semicolons":         "sep=;\n" + replace(",", ";"),
		"decimal commas":     replace(",", ";", ".SH", ".SH", ".SZ", ".SZ", ".", ",", "1234500", "1.234.500", "1008,2000,", "1008;2.000;"),
		"thousands":          replace("1234500", `"1,234,500"`, "1010.5", `"1,010.5"`, ",2000,", `,"2,000",`),
		"title, empty rows":  "Daily bars, March\n,,,\n\n" + header + "\n" + firstBar + ",,,,,,,,,\n" + lastBar + "\n\n",
		"header in capitals": replace("date,symbol", " Trade Date , TS_CODE", "pre_close", "preClose", ",st", ",isST"),
		"Chinese header":     "日期,股票代码,开盘,最高,最低,收盘,前收盘价,成交量,成交额,st\n" + firstBar + lastBar,
		"other spellings":    replace("2024-03-14", "2024/3/14", "2024-03-15", "20240315", "600000.SH", "sh.600000", "000001.SZ", "1", "false", "0", "true", "TRUE"),
		"trailing separator": header + strings.ReplaceAll(firstBar+lastBar, "\n", ",\n"),
		"row numbers":        "," + header + "0," + lastBar + "1," + firstBar,
	} {
		if got, refusals, err := readBars(t, content); got != want || refusals != nil || err != nil {
			t.Errorf("%s: %v, %v\n%s", name, err, refusals, got)
		}
	}
}

func TestABadRecordIsRefusedByLineAndTheRestGoOn(t *testing.T) {
	want, _, _ := readBars(t, clean)
	for line, reason := range map[string]dataset.Reason{
		"2024-03-13,600000.SH,7.1,7.0,7.05,7.2,7.1,100,710,false":   dataset.ImpossiblePrice,
		"03/04/2024,600000.SH,7.1,7.25,7.05,7.2,7.1,100,710,false":  dataset.BadDate,
		"2024-03-13,AAPL,7.1,7.25,7.05,7.2,7.1,100,710,false":       dataset.BadSymbol,
		"2024-03-13,600000.SH,7.1,7.25,7.05,7.2,N/A,100,710,false":  dataset.MissingValue,
		"2024-03-13,600000.SH,7.1,7.25,7.05,7.2,7.1,100,lots,false": dataset.BadValue,
		"2024-03-13,600000.SH,7.1,7.25,7.05,7.2,7.1,1,000,7100,0":   dataset.Malformed,
		`2024-03-13,"600000.SH,7.1,7.25,7.05,7.2,7.1,100,710,false`: dataset.Malformed,
		"2024-03-13,600000.SH,7.1,7.25":                             dataset.Malformed,
	} {
		got, refusals, err := readBars(t, "title\n"+header+firstBar+"\n"+line+"\n"+lastBar)
		if err != nil || got != want || len(refusals) != 1 || refusals[0].Reason != reason || refusals[0].Row != 5 {
			t.Errorf("%s: %v, %v", line, err, refusals)
		}
	}
}

func TestAFileThatCannotBeTrustedIsRefusedWithItsCause(t *testing.T) {
	adjusted := header + strings.Repeat("2024-03-14,600000.SH,5.1,5.25,5.05,5.2,5.1,1234500,8851365,false\n", 3)
	for cause, content := range map[string]string{
		"needs a column for pre_close": strings.Replace(clean, "pre_close", "adj_close", 1),
		`two columns are called`:       strings.Replace(clean, "amount", "Close", 1),
		"lots or in shares":            strings.Replace(clean, "volume,amount", "vol,other", 1),
		"look adjusted":                adjusted,
		"as minute_bars":               header + strings.Repeat(firstBar+strings.Replace(firstBar, "1234500", "1234600", 1), 3),
		"not UTF-8":                    must.Get(simplifiedchinese.GBK.NewEncoder().String("日期,代码,开盘\n")),
		"is empty":                     "\n",
		"longer than the limit":        header + strings.Repeat("x", 2*maxLineBytes),
	} {
		_, _, err := readBars(t, content)
		must.Fail(t, err, "bars.csv: ", cause)
	}
}

func TestWeightsInPercentAreNotTakenForFractions(t *testing.T) {
	for _, weight := range []string{"0.9", "6.17"} {
		content := "date,index,symbol,weight\n2024-03-14,csi,600000,0.8\n2024-03-14,csi,600519," + weight
		_, _, err := readContent(t, FileReader{Schema: dataset.IndexWeights}, "weights.csv", content)
		must.Fail(t, err, "percentages")
	}
}

func TestANumberThatReadsEitherWayIsNotGuessed(t *testing.T) {
	_, refusals, err := readContent(t, FileReader{Schema: dataset.IndexStates}, "states.csv", "date;series;value\n2024-03-14;pe;1,234\n")
	if err != nil || len(refusals) != 1 || !strings.Contains(refusals[0].Detail, "decimals or thousands") {
		t.Errorf("got %v, %v", refusals, err)
	}
}

func TestAUsersOwnNamesWinOverTheUsualOnes(t *testing.T) {
	want, _, _ := readBars(t, clean)
	content := strings.NewReplacer("close,pre", "close,px,pre", ",7.2,", ",99,7.2,", ",1012.25,", ",99,1012.25,").Replace(clean)
	got, refusals, err := readContent(t, FileReader{Schema: dataset.DailyBars, Names: Names{"PX": "close"}}, "bars.csv", content)
	if got != want {
		t.Errorf("%v, %v\n%s", err, refusals, got)
	}
}

func TestEveryDatasetSurvivesBothFileFormats(t *testing.T) {
	simulated := sim.New(sim.Options{Seed: 1, Stocks: 30, Days: 5})
	names := dataset.NewTable(dataset.Names)
	for i, name := range []string{`=HYPERLINK("x")`, "a,b;c", "'quoted", "NA"} {
		names.Append(today+market.Date(i), market.NewSymbol(1, market.SZ), name)
	}
	for _, want := range append(simulated.Until(market.MaxDate), simulated.Minutes(simulated.Days[0], 1), names) {
		for _, name := range []string{"out.csv", "out.parquet"} {
			path := filepath.Join(t.TempDir(), name)
			must.Get(tablefile.Create(path, func(emit func(*dataset.Table) error) error { return emit(want) }))
			if got, refusals, err := readPath(FileReader{Schema: want.Schema}, path); got != text(want) {
				t.Errorf("%s as %s: %v, %.3v", want.Schema.Name, name, err, refusals)
			}
		}
	}
	if strings.Contains(text(names), `"=HYPERLINK`) {
		t.Error("a spreadsheet would run a name as a formula")
	}
}

func parquetOf(fields []arrow.Field, rowsAsJSON string) string {
	schema := arrow.NewSchema(fields, nil)
	batch, _, err := array.RecordFromJSON(memory.DefaultAllocator, schema, strings.NewReader(rowsAsJSON))
	must.Do(err)
	var out bytes.Buffer
	table := array.NewTableFromRecords(schema, []arrow.RecordBatch{batch})
	must.Do(pqarrow.WriteTable(table, &out, 10, nil, pqarrow.NewArrowWriterProperties(pqarrow.WithStoreSchema())))
	return out.String()
}

func TestParquetTypesGiveTheBitsThatTheirTextDoes(t *testing.T) {
	reader := FileReader{Schema: dataset.MinuteBars}
	want, _, _ := readContent(t, reader, "m.csv", "time,symbol,open,high,low,close,volume\n2024-03-15 09:31,000001.SZ,10.52,10.53,10.51,10.52,300\n")
	content := parquetOf([]arrow.Field{
		{Name: "time", Type: &arrow.TimestampType{Unit: arrow.Nanosecond}},
		{Name: "symbol", Type: &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int32, ValueType: arrow.BinaryTypes.String}},
		{Name: "open", Type: arrow.PrimitiveTypes.Float32},
		{Name: "high", Type: &arrow.Decimal128Type{Precision: 9, Scale: 2}},
		{Name: "low", Type: &arrow.Decimal128Type{Precision: 38, Scale: 10}},
		{Name: "close", Type: arrow.BinaryTypes.String},
		{Name: "volume", Type: arrow.PrimitiveTypes.Uint32},
	}, `[{"time":"2024-03-15T09:31:00","symbol":"000001.SZ","open":10.52,"high":"10.53","low":"10.51","close":"10.52","volume":300}]`)
	if got, refusals, err := readContent(t, reader, "m.parquet", content); got != want || !strings.Contains(got, "T09:31:00+08:00") {
		t.Errorf("%v, %v\n%s", err, refusals, got)
	}
	for _, cut := range []int{0, 4, len(content) / 2, len(content) - 1} {
		_, _, err := readContent(t, reader, "m.parquet", content[:cut])
		must.Fail(t, err, "m.parquet", "Parquet file")
	}
}
