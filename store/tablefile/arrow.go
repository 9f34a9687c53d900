package tablefile

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"
)

// An Arrow file is a stream between this mark and an index, which a reader from first to last does not need.
var arrowFileMark = []byte("ARROW1\x00\x00")

// ErrCutShort says that an Arrow stream ends between two batches without the mark of its end.
var ErrCutShort = errors.New("the Arrow stream is cut short")

// ReadArrow hands over the batches of an Arrow stream or file, which are valid only during the call.
func ReadArrow(source io.Reader, budget *Budget, each func(arrow.RecordBatch) error) (err error) {
	defer func() { // the library panics on some damaged streams
		if problem := recover(); problem != nil {
			err = fmt.Errorf("damaged Arrow stream: %.120v", problem)
		}
		if budget.IsSpent() {
			err = ErrTooLarge
		}
	}()
	start := make([]byte, len(arrowFileMark))
	if _, err := io.ReadFull(source, start); err != nil {
		return fmt.Errorf("not an Arrow stream: %w", err)
	}
	if !bytes.Equal(start, arrowFileMark) {
		source = io.MultiReader(bytes.NewReader(start), source)
	}
	messages := newCheckedMessages(source, budget)
	reader, err := ipc.NewReaderFromMessageReader(messages, ipc.WithAllocator(budget))
	if err != nil {
		return fmt.Errorf("not an Arrow stream: %.120s", err.Error())
	}
	defer reader.Release()
	for reader.Next() {
		if reader.RecordBatch().NumRows() < 0 {
			return errors.New("damaged Arrow stream: a batch has a negative length")
		}
		if err := each(reader.RecordBatch()); err != nil {
			return err
		}
	}
	if err := reader.Err(); err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("damaged Arrow stream: %.120s", err.Error())
	}
	if !messages.ended { // the library takes any end of input for the end of the stream
		return ErrCutShort
	}
	return nil
}
