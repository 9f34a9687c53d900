package broker

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"sync"

	"github.com/segmentio/kafka-go/protocol"
)

const (
	batchPrefixBytes = 12 // the base offset and the length of the rest
	batchFormat      = 2
	abortMarker      = 0
	maxInflatedBytes = 1 << 30
)

var (
	castagnoli     = crc32.MakeTable(crc32.Castagnoli)
	inflateBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}
)

// Message is one committed record. Its bytes are the caller's to keep, but share memory with its batch.
type Message struct {
	Offset      int64
	Key         []byte
	ContentType string // "" if there is no such header
	Value       []byte
}

// batch is a record batch whose records are still packed. kafka-go's own decoder will not do: it drops the
// last offset, which alone leads past a compacted batch, and hides a damaged batch that follows a sound one.
type batch struct {
	first, last int64 // offsets; compaction removes records but keeps these
	attributes  protocol.Attributes
	producer    int64
	count       int
	packed      []byte
}

// nextBatch returns false at the end of the log, where brokers cut the last batch short to fit the size asked for.
func nextBatch(log *cursor) (b batch, whole bool, err error) {
	if len(log.rest) < batchPrefixBytes {
		return b, false, nil
	}
	b.first = log.int64()
	length := int(log.int32())
	if length > len(log.rest) {
		return b, false, nil
	}
	body := cursor{rest: log.take(length)}
	body.int32() // the leader's epoch
	if format := body.take(1); format != nil && format[0] != batchFormat {
		return b, false, fmt.Errorf("it has message format %d; only that of Kafka 0.11 and later is read", format[0])
	}
	if checksum := uint32(body.int32()); checksum != crc32.Checksum(body.rest, castagnoli) {
		return b, false, errors.New("its checksum is wrong")
	}
	b.attributes = protocol.Attributes(body.int16())
	b.last = b.first + int64(body.int32())
	body.take(16) // timestamps
	b.producer = body.int64()
	body.take(6) // the producer's epoch and sequence
	b.count, b.packed = int(body.int32()), body.rest
	if body.broken || b.count < 0 || b.last < b.first {
		return b, false, errors.New("its header is damaged")
	}
	return b, true, nil
}

// guessCount adds up the records that the batches' headers claim, unchecked, to size a slice once.
func guessCount(stretch []byte) (count int) {
	const countAt, limit = 45, 1 << 20
	for log := (cursor{rest: stretch}); len(log.rest) > 0; {
		log.int64()
		body := cursor{rest: log.take(int(log.int32()))}
		body.take(countAt)
		count = min(count+max(int(body.int32()), 0), limit)
	}
	return count
}

// appendMessages appends the batch's records from an offset on. After an error it has appended none.
func (b batch) appendMessages(dst []Message, from int64) ([]Message, error) {
	if b.count == 0 {
		return dst, nil
	}
	plain, err := b.inflate()
	if err != nil {
		return dst, err
	}
	messages, records, contentType := dst, cursor{rest: plain}, ""
	for range b.count {
		record := cursor{rest: records.take(records.varint())}
		record.take(1)  // attributes
		record.varint() // timestamp
		message := Message{Offset: b.first + int64(record.varint())}
		message.Key = record.nullable(record.varint())
		message.Value = record.nullable(record.varint())
		for headers := record.varint(); headers > 0 && !record.broken; headers-- {
			name := record.take(record.varint())
			value := record.nullable(record.varint())
			if string(name) == contentTypeHeader || bytes.EqualFold(name, []byte(contentTypeHeader)) {
				if string(value) != contentType { // neighbours share one string
					contentType = string(value)
				}
				message.ContentType = contentType
			}
		}
		if record.broken || message.Offset < b.first || message.Offset > b.last {
			return dst, errors.New("a record in it is damaged")
		}
		if message.Offset >= from {
			messages = append(messages, message)
		}
	}
	if len(records.rest) > 0 {
		return dst, errors.New("it holds more records than its header says")
	}
	return messages, nil
}

func (b batch) inflate() ([]byte, error) {
	compression := b.attributes.Compression()
	if compression == 0 {
		return b.packed, nil
	}
	codec := compression.Codec()
	if codec == nil {
		return nil, fmt.Errorf("its compression codec %d is unknown", int(compression))
	}
	buffer := inflateBuffers.Get().(*bytes.Buffer)
	defer inflateBuffers.Put(buffer)
	buffer.Reset()
	reader := codec.NewReader(bytes.NewReader(b.packed))
	size, err := buffer.ReadFrom(io.LimitReader(reader, maxInflatedBytes+1))
	if err = errors.Join(err, reader.Close()); err != nil {
		return nil, fmt.Errorf("it is not valid %s: %w", codec.Name(), err)
	}
	if size > maxInflatedBytes {
		return nil, fmt.Errorf("it inflates to more than %d bytes", maxInflatedBytes)
	}
	return bytes.Clone(buffer.Bytes()), nil
}

// isAbort reports whether a control batch ends its producer's transaction by aborting it.
func (b batch) isAbort() (bool, error) {
	markers, err := b.appendMessages(nil, b.first)
	if err != nil || len(markers) == 0 {
		return false, err
	}
	key := cursor{rest: markers[0].Key}
	key.int16() // version
	kind := key.int16()
	if key.broken {
		return false, errors.New("its transaction marker is damaged")
	}
	return kind == abortMarker, nil
}
