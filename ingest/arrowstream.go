package ingest

import (
	"bytes"
	"errors"
	"io"

	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// Limits on one Arrow message, which may be compressed or claim any length.
const (
	maxArrowRows  = 2_000_000
	maxArrowBytes = 512 << 20
)

// boundedAllocator stops a reader, by a panic, before it allocates more than the limit in all.
type boundedAllocator struct {
	memory.Allocator
	left int
}

var errTooMuchMemory = errors.New("too much memory")

func (a *boundedAllocator) spend(size int) {
	if a.left -= size; a.left < 0 {
		panic(errTooMuchMemory)
	}
}

func (a *boundedAllocator) Allocate(size int) []byte {
	a.spend(size)
	return a.Allocator.Allocate(size)
}

func (a *boundedAllocator) Reallocate(size int, b []byte) []byte {
	a.spend(size)
	return a.Allocator.Reallocate(size, b)
}

// addStream adds the records of an Arrow IPC stream. After a refusal the caller takes back those that were added.
func (r *rows) addStream(message []byte) (refusal *dataset.Refusal) {
	allocator := &boundedAllocator{memory.NewGoAllocator(), maxArrowBytes}
	defer func() { // the library panics on some damaged streams
		if problem := recover(); problem != nil {
			refusal = dataset.Refuse(dataset.Malformed, "damaged Arrow stream: %.120v", problem)
		}
		if allocator.left < 0 {
			refusal = dataset.Refuse(dataset.TooLarge, "the Arrow stream unpacks to more than the limit of %d bytes", maxArrowBytes)
		}
	}()
	reader, err := ipc.NewReader(bytes.NewReader(message), ipc.WithAllocator(allocator))
	if err != nil {
		return dataset.Refuse(dataset.Malformed, "not an Arrow stream: %.120s", err.Error())
	}
	defer reader.Release()
	bound, err := bind(r.table.Schema, arrowHeader(reader.Schema()), nil)
	if err != nil {
		return refuseColumns(err)
	}
	start := r.count
	for reader.Next() {
		if rows := reader.RecordBatch().NumRows(); rows < 0 || rows > int64(maxArrowRows-(r.count-start)) {
			return dataset.Refuse(dataset.TooLarge, "the Arrow stream has more than the limit of %d records", maxArrowRows)
		}
		r.addArrow(reader.RecordBatch(), bound)
	}
	if err := reader.Err(); err != nil && !errors.Is(err, io.EOF) {
		return dataset.Refuse(dataset.Malformed, "damaged Arrow stream: %.120s", err.Error())
	}
	// The library takes a stream that is cut between two parts for one that has ended.
	if !bytes.HasSuffix(message, endOfStream) && r.count == start {
		return dataset.Refuse(dataset.Malformed, "the Arrow stream is cut short")
	}
	return nil
}

var endOfStream = []byte{0xff, 0xff, 0xff, 0xff, 0, 0, 0, 0}

// EncodeArrow returns a table as one message.
func EncodeArrow(t *dataset.Table) ([]byte, error) {
	var message bytes.Buffer
	writer := ipc.NewWriter(&message, ipc.WithSchema(t.ArrowSchema()))
	err := errors.Join(writer.Write(t.Arrow()), writer.Close())
	return message.Bytes(), err
}
