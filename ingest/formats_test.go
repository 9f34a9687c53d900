package ingest

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/dailyalpha/dailyalpha/ingest/broker"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/store/tablefile"
)

func zipped(content string) string {
	var out bytes.Buffer
	writer := must.Get(gzip.NewWriterLevel(&out, gzip.BestCompression))
	must.Get(writer.Write([]byte(content)))
	must.Do(writer.Close())
	return out.String()
}

func arrowFile(batch arrow.RecordBatch) string {
	var out bytes.Buffer
	writer := must.Get(ipc.NewFileWriter(&out, ipc.WithSchema(batch.Schema()), ipc.WithLZ4()))
	must.Do(errors.Join(writer.Write(batch), writer.Close()))
	return out.String()
}

// inEveryFormat returns a table as files, by name.
func inEveryFormat(t *dataset.Table) map[string]string {
	var parquet bytes.Buffer
	writer := must.Get(tablefile.NewParquet(&parquet, t, ""))
	must.Do(errors.Join(writer.Write(t), writer.Close()))
	return map[string]string{
		"bars.csv.gz": zipped(text(t)), "bars.parquet": parquet.String(),
		"bars.feather": arrowFile(t.Arrow()), "bars.arrows": string(must.Get(EncodeArrow(t))),
	}
}

func readBytes(reader FileReader, name, content string) (*dataset.Table, []dataset.Refusal, error) {
	var tables []*dataset.Table
	var refusals []dataset.Refusal
	reader.Today = market.MaxDate
	_, err := reader.read(name, strings.NewReader(content), int64(len(content)), func(chunk Chunk) error {
		tables, refusals = append(tables, chunk.Table), append(refusals, chunk.Refusals...)
		return nil
	})
	return dataset.Concat(reader.Schema, tables...), refusals, err
}

var barReader = FileReader{Schema: dataset.DailyBars}

func TestAPackedFileGivesAllItsRecordsOrAnErrorWhereverItIsCut(t *testing.T) {
	bars := sim.New(sim.Options{Seed: 1, Stocks: 4, Days: 3}).Table(dataset.DailyBars)
	for name, content := range inEveryFormat(bars) {
		for cut := len(content); cut >= 0; cut -= 4 {
			got, _, err := readBytes(barReader, name, content[:cut])
			if err == nil && text(got) != text(bars) || err != nil && (cut == len(content) || !strings.HasPrefix(err.Error(), name)) {
				t.Fatalf("%s, %d of %d bytes: %d records, %v", name, cut, len(content), got.Len(), err)
			}
		}
	}
}

func TestAWildLengthInAnArrowSchemaDoesNotEndTheProcess(t *testing.T) {
	stream := string(must.Get(EncodeArrow(sim.New(sim.Options{Stocks: 2, Days: 1}).Table(dataset.Securities))))
	refused := 0
	for at := 8; at < 8+int(binary.LittleEndian.Uint32([]byte(stream[4:]))); at += 4 {
		_, _, err := readBytes(FileReader{Schema: dataset.Securities}, "a.arrows", stream[:at]+"\xff\xff\xff\x7f"+stream[at+4:])
		if err != nil && strings.Contains(err.Error(), "claims more than it holds") {
			refused++
		}
	}
	if refused == 0 {
		t.Error("no length was refused")
	}
}

func TestNoRecordIsLostBetweenBlocks(t *testing.T) {
	const records = blockBytes/len(firstBar) + 100
	for _, end := range []string{"\r\n", "\r"} {
		content := strings.ReplaceAll(header+strings.Repeat(firstBar, records)+"1,2\n", "\n", end)
		got, refusals, err := readBytes(barReader, "bars.csv", content)
		if err != nil || got.Len() != records || len(refusals) != 1 || refusals[0].Row != records+2 {
			t.Errorf("%q: %d records, %v, %v", end, got.Len(), refusals, err)
		}
	}
}

// nulls is a batch that takes no room however long it is.
func nulls(rows int) arrow.RecordBatch {
	fields := []arrow.Field{{Name: "date", Type: arrow.Null}, {Name: "symbol", Type: arrow.Null}}
	return array.NewRecordBatch(arrow.NewSchema(fields, nil), []arrow.Array{array.NewNull(rows), array.NewNull(rows)}, int64(rows))
}

func TestInputThatUnpacksPastItsLimitIsRefused(t *testing.T) {
	reader := FileReader{Schema: dataset.Exposures}
	_, _, err := readBytes(reader, "a.gz", zipped("date,symbol\n")+strings.Repeat(zipped(strings.Repeat(strings.Repeat(" ", 1<<12)+"\n", 1<<8)), 70))
	must.Fail(t, err, "limit of 200 times")
	_, _, err = readBytes(reader, "a.arrow", arrowFile(nulls(1<<40)))
	must.Fail(t, err, "limit of 200 times")

	// A Parquet dictionary holds one long text for all of these rows.
	names, long := dataset.NewTable(dataset.Names), strings.Repeat("x", 1<<18)
	for range 300 {
		names.Append(today, market.NewSymbol(1, market.SZ), long)
	}
	var file bytes.Buffer
	writer := must.Get(tablefile.NewParquet(&file, names, ""))
	must.Do(errors.Join(writer.Write(names), writer.Close()))
	_, _, err = readBytes(FileReader{Schema: dataset.Names}, "a.parquet", file.String())
	must.Fail(t, err, "unpacks to more than the limit")

	endless := []byte(arrowFile(nulls(maxArrowRows + 1)))
	for _, message := range [][]byte{endless, make([]byte, maxArrowBytes+1)} {
		_, rejects := DecodeMessages(dataset.Exposures, []broker.Message{{ContentType: broker.Arrow, Value: message}}, today)
		if len(rejects) != 1 || rejects[0].Reason != dataset.TooLarge {
			t.Errorf("a message of %d bytes gives %d rejects", len(message), len(rejects))
		}
	}
}

// mustBeSound fails unless what was taken from a file would be taken again, as it is, from the engine's own CSV.
func mustBeSound(t *testing.T, reader FileReader, name, content string) {
	got, _, err := readBytes(reader, name, content)
	if err != nil {
		return
	}
	if again, refusals, _ := readBytes(reader, "again.csv", text(got)); text(again) != text(got) {
		t.Errorf("took\n%s\nand then %v", text(got), refusals)
	}
}

func FuzzTextGivesSoundBarsOrAnError(f *testing.F) {
	for _, fixture := range vendorFixtures {
		f.Add(fixture.name, fixture.content[:min(len(fixture.content), 600)], fixture.schema == dataset.MinuteBars)
	}
	f.Add("a.csv", strings.NewReplacer(",", ";", ".1", ",1").Replace(clean), false)
	f.Add("a.gz", zipped(clean), false)
	f.Fuzz(func(t *testing.T, name, content string, minutes bool) {
		reader := barReader
		if minutes {
			reader.Schema = dataset.MinuteBars
		}
		mustBeSound(t, reader, name, content)
	})
}

func fuzzFormat(f *testing.F, names ...string) {
	files := inEveryFormat(sim.New(sim.Options{Seed: 1, Stocks: 2, Days: 1}).Table(dataset.DailyBars))
	for _, name := range names {
		f.Add(files[name])
	}
	f.Fuzz(func(t *testing.T, content string) { mustBeSound(t, barReader, names[0], content) })
}

func FuzzParquetGivesSoundBarsOrAnError(f *testing.F) { fuzzFormat(f, "bars.parquet") }

func FuzzArrowGivesSoundBarsOrAnError(f *testing.F) { fuzzFormat(f, "bars.feather", "bars.arrows") }
