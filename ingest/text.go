package ingest

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"sync"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxLineBytes = 1 << 20
	blockBytes   = 4 << 20
)

var errEncoding = errors.New("this is not UTF-8 text; name its encoding, as in --encoding gbk, or save it as CSV in UTF-8")

// EncodingNamed returns the encoding that browsers know by a name.
func EncodingNamed(name string) (encoding.Encoding, error) {
	named, err := htmlindex.Get(name)
	if err != nil {
		return nil, fmt.Errorf("there is no encoding %q; use one such as gbk, gb18030, big5 or utf-16le", name)
	}
	return named, nil
}

// limited fails, where io.LimitedReader would seem to end.
type limited struct {
	io.Reader
	left int64
}

func (l *limited) Read(p []byte) (int, error) {
	n, err := l.Reader.Read(p)
	if l.left -= int64(n); l.left < 0 {
		return n, errExpands
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = fmt.Errorf("not a whole gzip file: %w", err)
	}
	return n, err
}

func (s *source) readGzip(file io.Reader, limit int64) error {
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		return fmt.Errorf("not a whole gzip file: %w", err)
	}
	return s.readCSV(&limited{unpacked, limit})
}

// blocks cuts decoded text into blocks of whole lines.
type blocks struct {
	raw     *bufio.Reader
	decoded io.Reader
	buffer  []byte
	rest    []byte // the start of a line that the last block did not hold
	ended   bool
}

// spareBlocks saves clearing megabytes for each of thousands of small files.
var spareBlocks = sync.Pool{New: func() any { return &blocks{raw: bufio.NewReaderSize(nil, 1<<18), buffer: make([]byte, blockBytes)} }}

// decode takes the encoding from the byte-order mark, the user or the vendor's layout, in that order.
func (s *source) decode(file io.Reader) *blocks {
	b := spareBlocks.Get().(*blocks)
	b.raw.Reset(file)
	written := s.FileReader.Encoding
	if start, _ := b.raw.Peek(2048); written == nil && isGBKLayout(start) {
		written, s.Reading.Encoding = simplifiedchinese.GB18030, "GBK"
	} else if written == nil {
		written = encoding.Nop
	}
	b.decoded, b.rest, b.ended = transform.NewReader(b.raw, unicode.BOMOverride(written.NewDecoder())), nil, false
	return b
}

// next returns lines that end in \n or \r\n, but for a file's last, and are valid until the next call. "" is the end.
func (b *blocks) next() (string, error) {
	if b.ended {
		return "", nil
	}
	filled := copy(b.buffer, b.rest)
	for filled < len(b.buffer) && !b.ended {
		n, err := b.decoded.Read(b.buffer[filled:])
		if filled, b.ended = filled+n, err != nil; b.ended && err != io.EOF {
			return "", err
		}
	}
	block := b.buffer[:filled]
	for rest := block; ; { // a lone \r ends a line too; a \n may yet follow the last byte
		i := bytes.IndexByte(rest, '\r')
		if i < 0 || i+1 == len(rest) {
			break
		}
		if rest[i+1] != '\n' {
			rest[i] = '\n'
		}
		rest = rest[i+1:]
	}
	if end := bytes.LastIndexByte(block, '\n') + 1; !b.ended && end > 0 { // without one, the line is too long
		block, b.rest = block[:end], block[end:]
	}
	return view(block), nil
}
