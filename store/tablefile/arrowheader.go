package tablefile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/apache/arrow-go/v18/arrow/ipc"
	flatbuffers "github.com/google/flatbuffers/go"
)

const (
	// maxHeaderBytes limits an Arrow schema. One of 1,024 columns, with pandas' notes, takes a tenth of it.
	maxHeaderBytes = 4 << 20
	maxNesting     = 32
	continuation   = 0xffffffff
)

// checkedMessages looks at each message's header before the library does. The library allocates whatever lengths
// a header claims, and running out of memory is no panic: one damaged byte would end the process.
type checkedMessages struct {
	ipc.MessageReader
	source  io.Reader
	current struct{ io.Reader } // what the library reads
	ended   bool                // by the stream's own mark
}

func newCheckedMessages(source io.Reader, budget *Budget) *checkedMessages {
	c := &checkedMessages{source: source}
	c.MessageReader = ipc.NewMessageReader(&c.current, ipc.WithAllocator(budget), ipc.WithBodySizeLimit(0))
	return c
}

func (c *checkedMessages) Message() (*ipc.Message, error) {
	header, err := readHeader(c.source)
	if err != nil {
		return nil, err
	}
	if c.ended = len(header) == 0; c.ended {
		return nil, io.EOF
	}
	length := binary.LittleEndian.AppendUint32(nil, uint32(len(header)))
	c.current.Reader = io.MultiReader(bytes.NewReader(length), bytes.NewReader(header), c.source)
	return c.MessageReader.Message()
}

// readHeader returns an empty header at the mark of the stream's end. It panics at some damaged ones.
func readHeader(source io.Reader) ([]byte, error) {
	var length uint32
	err := binary.Read(source, binary.LittleEndian, &length)
	if err == nil && length == continuation {
		err = binary.Read(source, binary.LittleEndian, &length)
	}
	if err != nil || length == 0 {
		return nil, err
	}
	if length > maxHeaderBytes {
		return nil, fmt.Errorf("a header of %d bytes is over the limit of %d", length, maxHeaderBytes)
	}
	header := make([]byte, length)
	if _, err := io.ReadFull(source, header); err != nil {
		return nil, io.ErrUnexpectedEOF
	}
	left := 4 * len(header) // a writer may share equal texts
	if !(part{flatbuffers.Table{Bytes: header, Pos: flatbuffers.GetUOffsetT(header)}, &left}).isSoundMessage() {
		return nil, errors.New("a header claims more than it holds")
	}
	return header, nil
}

// part is a table in a header, with how many bytes all of them may yet claim.
// Its slots are numbered as in Arrow's Message.fbs and Schema.fbs.
type part struct {
	flatbuffers.Table
	left *int
}

func (p part) slot(i int) flatbuffers.UOffsetT {
	return flatbuffers.UOffsetT(p.Offset(flatbuffers.VOffsetT(4 + 2*i)))
}

func (p part) tableAt(at flatbuffers.UOffsetT) part {
	return part{flatbuffers.Table{Bytes: p.Bytes, Pos: p.Indirect(at)}, p.left}
}

// claim returns the length of the list or text in a slot, and whether there is room for it.
func (p part) claim(slot, itemBytes int) (length int, fits bool) {
	if at := p.slot(slot); at != 0 {
		length = p.VectorLen(at)
	}
	*p.left -= length * itemBytes
	return length, length >= 0 && *p.left >= 0
}

func (p part) all(slot, itemBytes int, isSound func(at flatbuffers.UOffsetT) bool) bool {
	length, sound := p.claim(slot, itemBytes)
	for i := 0; i < length && sound; i++ {
		sound = isSound(p.Vector(p.slot(slot)) + flatbuffers.UOffsetT(i*itemBytes))
	}
	return sound
}

func (p part) hasSoundText(slot int) bool {
	_, fits := p.claim(slot, 1)
	return fits
}

func (p part) hasSoundNotes(slot int) bool {
	return p.all(slot, 4, func(at flatbuffers.UOffsetT) bool {
		pair := p.tableAt(at)
		return pair.hasSoundText(0) && pair.hasSoundText(1)
	})
}

func (p part) hasSoundFields(slot, depth int) bool {
	const name, children, notes = 0, 5, 6
	return depth <= maxNesting && p.all(slot, 4, func(at flatbuffers.UOffsetT) bool {
		field := p.tableAt(at)
		return field.hasSoundText(name) && field.hasSoundNotes(notes) && field.hasSoundFields(children, depth+1)
	})
}

func (p part) isSoundMessage() bool {
	const (
		kind, content, messageNotes = 1, 2, 4
		fields, schemaNotes         = 1, 2
		dictionaryData              = 1
	)
	if p.slot(kind) == 0 || p.slot(content) == 0 || !p.hasSoundNotes(messageNotes) {
		return false
	}
	switch inner := p.tableAt(p.Pos + p.slot(content)); ipc.MessageType(p.GetByte(p.Pos + p.slot(kind))) {
	case ipc.MessageSchema:
		return inner.hasSoundFields(fields, 0) && inner.hasSoundNotes(schemaNotes)
	case ipc.MessageDictionaryBatch:
		return inner.slot(dictionaryData) != 0 && inner.tableAt(inner.Pos+inner.slot(dictionaryData)).isSoundBatch()
	case ipc.MessageRecordBatch:
		return inner.isSoundBatch()
	}
	return false
}

func (p part) isSoundBatch() bool {
	const bufferCounts = 4
	return p.all(bufferCounts, 8, func(at flatbuffers.UOffsetT) bool { return p.GetUint64(at) <= uint64(len(p.Bytes)) })
}
