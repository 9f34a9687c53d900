package tablefile

import (
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/klauspost/compress/s2"
)

// quickSnappy writes plain Snappy with the usual effort. The library's own codec searches harder, which was the
// largest single cost of an import.
type quickSnappy struct{ compress.Codec }

func (quickSnappy) Encode(dst, src []byte) []byte { return s2.EncodeSnappy(dst, src) }

func (quickSnappy) EncodeLevel(dst, src []byte, _ int) []byte { return s2.EncodeSnappy(dst, src) }

// Decode panics, as the library's codecs do, at a block that claims more than Snappy can pack: 64 bytes in 3.
func (q quickSnappy) Decode(dst, src []byte) []byte {
	if length, err := s2.DecodedLen(src); err == nil && length > 32*len(src) {
		panic(s2.ErrCorrupt)
	}
	return q.Codec.Decode(dst, src)
}

func init() {
	if usual, err := compress.GetCodec(compress.Codecs.Snappy); err == nil {
		compress.RegisterCodec(compress.Codecs.Snappy, quickSnappy{usual})
	}
}
