package tablefile

import (
	"cmp"
	"encoding/binary"
	"io"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/metadata"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"

	"github.com/dailyalpha/dailyalpha/market/dataset"
)

const (
	// A row group is also bounded in values, since some tables are 200 columns wide.
	rowGroupRows, rowGroupValues = 1 << 18, 1 << 23
	noteKey                      = "dailyalpha"
	parquetMark                  = "PAR1"
)

// Writer takes tables that all have the same columns. Close completes the file and leaves the stream open.
type Writer interface {
	Write(*dataset.Table) error
	Close() error
}

// parquetWriter leaves the headers and the footer to the library, and encodes the values itself, which is five times as fast.
type parquetWriter struct {
	out       *counter
	footer    *metadata.FileMetaDataBuilder
	groups    int16
	groupRows int
	small     *dataset.Table // copies of tables that are too short for a row group each
}

// NewParquet returns a writer for tables shaped like the given one. A note, if any, goes into the file's metadata.
func NewParquet(w io.Writer, like *dataset.Table, note string) (Writer, error) {
	properties := parquet.NewWriterProperties(parquet.WithCompression(compress.Codecs.Snappy))
	schema, err := pqarrow.ToParquet(like.ArrowSchema(), properties, pqarrow.DefaultWriterProps())
	if err != nil {
		return nil, err
	}
	p := &parquetWriter{
		out: &counter{Writer: w}, footer: metadata.NewFileMetadataBuilder(schema, properties, nil),
		groupRows: min(rowGroupRows, rowGroupValues/len(like.Columns)), small: like.EmptyLike(),
	}
	if _, err = io.WriteString(p.out, parquetMark); err == nil && note != "" {
		err = p.footer.AppendKeyValueMetadata(noteKey, note)
	}
	return p, err
}

func (p *parquetWriter) Write(t *dataset.Table) error {
	isLong := t.Len() >= p.groupRows/8
	if isLong || p.small.Len()+t.Len() > p.groupRows {
		if err := p.writeSmall(); err != nil {
			return err
		}
	}
	if !isLong {
		for i, column := range p.small.Columns {
			column.AppendRows(t.Columns[i], 0, t.Len())
		}
		return nil
	}
	groups := (t.Len() + p.groupRows - 1) / p.groupRows
	for i := range groups {
		if err := p.writeGroup(t.Slice(i*t.Len()/groups, (i+1)*t.Len()/groups)); err != nil {
			return err
		}
	}
	return nil
}

func (p *parquetWriter) writeSmall() error {
	if p.small.Len() == 0 {
		return nil
	}
	err := p.writeGroup(p.small)
	for _, column := range p.small.Columns {
		column.Truncate(0)
	}
	return err
}

func (p *parquetWriter) writeGroup(t *dataset.Table) error {
	encoder := spareEncoders.Get().(*chunkEncoder)
	defer spareEncoders.Put(encoder)
	group := p.footer.AppendRowGroup()
	group.SetNumRows(t.Len())
	for _, column := range t.Columns {
		if err := encoder.write(p.out, group.NextColumnChunk(), column); err != nil {
			return err
		}
	}
	p.groups++
	return group.Finish(0, p.groups-1)
}

func (p *parquetWriter) Close() error {
	unwritten := p.writeSmall()
	footer, err := p.footer.Finish()
	if err = cmp.Or(unwritten, err); err != nil {
		return err
	}
	start := p.out.Tell()
	if _, err := footer.WriteTo(p.out, nil); err != nil {
		return err
	}
	_, err = p.out.Write(append(binary.LittleEndian.AppendUint32(nil, uint32(p.out.Tell()-start)), parquetMark...))
	return err
}

// counter knows the place in the file.
type counter struct {
	io.Writer
	written int64
}

func (c *counter) Write(content []byte) (int, error) {
	n, err := c.Writer.Write(content)
	c.written += int64(n)
	return n, err
}

func (c *counter) Tell() int64 { return c.written }
