package broker

import (
	"bytes"
	"errors"
	"testing"

	"github.com/segmentio/kafka-go/protocol"

	"github.com/dailyalpha/dailyalpha/internal/must"
)

const codecs = 5 // none, gzip, snappy, lz4 and zstd

// FuzzReadCommitted seldom gets past a batch's header, so this starts at its records, under each codec.
func FuzzPackedRecordsAreReadWholeOrNotAtAll(f *testing.F) {
	sound, _, err := nextBatch(&cursor{rest: encodeBatch(0, 9, 1, 4)})
	must.Do(err)
	f.Add(uint8(0), uint8(sound.count), sound.packed)
	for codec := protocol.Attributes(1); codec < codecs; codec++ {
		var packed bytes.Buffer
		writer := codec.Compression().Codec().NewWriter(&packed)
		_, err := writer.Write(sound.packed)
		must.Do(errors.Join(err, writer.Close()))
		f.Add(uint8(codec), uint8(sound.count), packed.Bytes())
	}
	f.Fuzz(func(t *testing.T, codec, count uint8, packed []byte) {
		b := batch{last: 9, attributes: protocol.Attributes(codec % codecs), count: int(count), packed: packed}
		messages, err := b.appendMessages(nil, 0)
		if err == nil && len(messages) != b.count || err != nil && len(messages) > 0 {
			t.Fatalf("got %d of %d records, and %v", len(messages), b.count, err)
		}
	})
}
