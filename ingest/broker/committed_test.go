package broker

import (
	"encoding/binary"
	"hash/crc32"
	"slices"
	"testing"

	"github.com/twmb/franz-go/pkg/kmsg"
)

// encodeBatch spans the offsets first to last, and has a record at each of those kept.
func encodeBatch(first, last int64, kept ...int64) []byte {
	b := kmsg.RecordBatch{FirstOffset: first, Magic: 2, LastOffsetDelta: int32(last - first), NumRecords: int32(len(kept))}
	for _, offset := range kept {
		record := kmsg.Record{OffsetDelta: int32(offset - first), Value: []byte("bar")}
		record.Length = int32(len(record.AppendTo(nil)) - 1)
		b.Records = record.AppendTo(b.Records)
	}
	return seal(b.AppendTo(nil))
}

// seal sets a batch's length and checksum.
func seal(encoded []byte) []byte {
	binary.BigEndian.PutUint32(encoded[8:], uint32(len(encoded)-12))
	binary.BigEndian.PutUint32(encoded[17:], crc32.Checksum(encoded[21:], crc32.MakeTable(crc32.Castagnoli)))
	return encoded
}

func offsetsOf(messages []Message) (offsets []int64) {
	for _, message := range messages {
		offsets = append(offsets, message.Offset)
	}
	return offsets
}

func TestPositionPassesRecordsThatCompactionRemoved(t *testing.T) {
	messages, next, err := readCommitted(slices.Concat(encodeBatch(0, 9, 1, 4), encodeBatch(20, 29)), 2, nil)
	if !slices.Equal(offsetsOf(messages), []int64{4}) || next != 30 || err != nil {
		t.Fatalf("got %v, %d, %v", offsetsOf(messages), next, err)
	}
}

func TestLastBatchCutShortAnywhereIsLeftForTheNextFetch(t *testing.T) {
	whole, cut := encodeBatch(0, 1, 0, 1), encodeBatch(2, 3, 2, 3)
	for length := range cut {
		messages, next, err := readCommitted(slices.Concat(whole, cut[:length]), 0, nil)
		if len(messages) != 2 || next != 2 || err != nil {
			t.Fatalf("cut at %d: got %v, %d, %v", length, offsetsOf(messages), next, err)
		}
	}
}

func TestDamagedBatchIsNeitherDeliveredNorSkipped(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"flipped bit":      func(b []byte) []byte { b[len(b)-2] ^= 1; return b },
		"old format":       func(b []byte) []byte { b[16] = 1; return b },
		"unknown codec":    func(b []byte) []byte { b[22] = 7; return seal(b) },
		"not gzip":         func(b []byte) []byte { b[22] = 1; return seal(b) },
		"too many records": func(b []byte) []byte { b[60]--; return seal(b) },
		"too few records":  func(b []byte) []byte { b[60]++; return seal(b) },
	} {
		log := slices.Concat(encodeBatch(0, 0, 0), damage(encodeBatch(1, 2, 1, 2)), encodeBatch(3, 3, 3))
		if messages, next, err := readCommitted(log, 0, nil); len(messages) != 1 || next != 1 || err == nil {
			t.Errorf("%s: got %v, %d, %v", name, offsetsOf(messages), next, err)
		}
	}
}

func FuzzReadCommitted(f *testing.F) {
	f.Add(encodeBatch(0, 9, 1, 4))
	f.Fuzz(func(t *testing.T, log []byte) {
		if len(log) > 21 {
			log = seal(slices.Clone(log)) // or the checksum would stop every input
			clear(log[:4])
		}
		messages, next, _ := readCommitted(log, 3, []abortion{{producer: 1}})
		for _, message := range messages {
			if message.Offset < 3 || message.Offset >= next {
				t.Fatalf("offset %d is outside 3 to %d", message.Offset, next)
			}
		}
	})
}
