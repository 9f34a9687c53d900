package train

import (
	"bufio"
	"errors"
	"math"
	"os"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/market"
)

// examplesFile is an Arrow file for the trainer, with a record batch for each of its days.
type examplesFile struct {
	path    string
	days    market.Calendar
	written int
	schema  *arrow.Schema
	file    *os.File
	buffer  *bufio.Writer
	writer  *ipc.FileWriter
}

func createExamples(path string, days market.Calendar, set features.Description) (*examplesFile, error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	e := &examplesFile{path: path, days: days, file: file, buffer: bufio.NewWriter(file)}
	e.schema = arrow.NewSchema([]arrow.Field{
		{Name: set.Name, Type: arrow.FixedSizeListOf(int32(len(set.Columns)), arrow.PrimitiveTypes.Float32)},
		{Name: "target", Type: arrow.PrimitiveTypes.Float32},
	}, nil)
	e.writer, err = ipc.NewFileWriter(e.buffer, ipc.WithSchema(e.schema))
	return e, err
}

// add writes the stocks that have a label, with its Gaussian rank as their target.
func (e *examplesFile) add(values []float32, labels []float64) error {
	width := len(values) / len(labels)
	kept, targets := make([]float32, 0, len(values)), make([]float64, 0, len(labels))
	for s, label := range labels {
		if !math.IsNaN(label) {
			kept, targets = append(kept, values[s*width:(s+1)*width]...), append(targets, label)
		}
	}
	if _, deviation := crosssection.MeanDeviation(targets); deviation == 0 {
		return nil
	}
	crosssection.GaussianRank(targets)
	narrowed := make([]float32, len(targets))
	for s, target := range targets {
		narrowed[s] = float32(target)
	}
	list := array.NewData(e.schema.Field(0).Type, len(targets), []*memory.Buffer{nil}, []arrow.ArrayData{floatData(kept)}, 0, 0)
	columns := []arrow.Array{array.MakeFromData(list), array.MakeFromData(floatData(narrowed))}
	e.written++
	return e.writer.Write(array.NewRecordBatch(e.schema, columns, int64(len(targets))))
}

func floatData(values []float32) arrow.ArrayData {
	buffers := []*memory.Buffer{nil, memory.NewBufferBytes(arrow.Float32Traits.CastToBytes(values))}
	return array.NewData(arrow.PrimitiveTypes.Float32, len(values), buffers, nil, 0, 0)
}

func (e *examplesFile) close() error {
	return errors.Join(e.writer.Close(), e.buffer.Flush(), e.file.Close())
}
