package trainer

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/google/renameio/v2"

	"github.com/dailyalpha/dailyalpha/inference/bundle"
	"github.com/dailyalpha/dailyalpha/market"
)

// Job is one seed of one model to fit.
type Job struct {
	Kind   string             `json:"kind"` // one of Kinds
	Seed   int                `json:"seed"`
	Params map[string]float64 `json:"params"` // those left out take their defaults
	Inputs []bundle.Input     `json:"inputs"`
	Train  []Day              `json:"train"`
	// Validation chooses the round to keep. Without any, the last is kept.
	Validation []Day `json:"validation,omitempty"`
}

// Day is one cross-section, as absolute paths of files from WriteRows.
type Day struct {
	Date   market.Date `json:"date"`
	Inputs []string    `json:"inputs"` // one for each of the job's, with finite values
	Target string      `json:"target"` // one value a stock; NaN leaves the stock out
	// Rows are the stocks to use, with any repeats, and TargetRows those whose targets they take. All must have a target.
	// Without Rows each stock is used once, and without TargetRows it keeps its own target.
	Rows       []int `json:"rows,omitempty"`
	TargetRows []int `json:"target_rows,omitempty"`
}

// Fitted is what a fit gives for the manifest. bundle.Write adds the hashes.
type Fitted struct {
	Seed           bundle.Seed    `json:"seed"`
	Inputs         []string       `json:"inputs"` // those of the job's that the graph reads; the others served only to train it
	Outputs        bundle.Outputs `json:"outputs"`
	StocksInteract bool           `json:"stocks_interact"`
}

// Hash names the job and the code that would fit it. The files' paths stand for their content.
func (j Job) Hash() string {
	hash := sha256.New()
	hash.Write(requirements)
	names, _ := fs.Glob(sources, "*/*.py") // embedded files cannot fail
	for _, name := range names {
		source, _ := sources.ReadFile(name)
		hash.Write(source)
	}
	_ = json.NewEncoder(hash).Encode(j) // a job that cannot be encoded is refused by Fit
	return fmt.Sprintf("%.12x", hash.Sum(nil))
}

// WriteRows writes rows of so many values as an uncompressed Arrow file, which the trainer maps without copying.
// The file appears whole or not at all.
func WriteRows(path string, values []float32, width int) error {
	flat := array.NewData(arrow.PrimitiveTypes.Float32, len(values),
		[]*memory.Buffer{nil, memory.NewBufferBytes(arrow.Float32Traits.CastToBytes(values))}, nil, 0, 0)
	schema := arrow.NewSchema([]arrow.Field{{Name: "rows", Type: arrow.FixedSizeListOf(int32(width), flat.DataType())}}, nil)
	rows := array.NewData(schema.Field(0).Type, len(values)/width, []*memory.Buffer{nil}, []arrow.ArrayData{flat}, 0, 0)
	content := bytes.NewBuffer(make([]byte, 0, 4*len(values)+1024))
	writer, err := ipc.NewFileWriter(content, ipc.WithSchema(schema))
	if err != nil {
		return err
	}
	err = writer.Write(array.NewRecordBatch(schema, []arrow.Array{array.MakeFromData(rows)}, int64(rows.Len())))
	if err := errors.Join(err, writer.Close()); err != nil {
		return err
	}
	return renameio.WriteFile(path, content.Bytes(), 0o644, renameio.WithTempDir(filepath.Dir(path)))
}

// ReadRows returns the values of a file from WriteRows.
func ReadRows(path string) ([]float32, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	reader, err := ipc.NewMappedFileReader(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; delete it", path, err)
	}
	defer reader.Close() //nolint:errcheck // it is only memory
	batch, err := reader.RecordBatch(0)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; delete it", path, err)
	}
	if rows, is := batch.Column(0).(*array.FixedSizeList); is {
		if values, is := rows.ListValues().(*array.Float32); is {
			return values.Float32Values(), nil
		}
	}
	return nil, fmt.Errorf("%s does not hold rows of float32; delete it", path)
}
