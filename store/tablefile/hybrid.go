package tablefile

import (
	"encoding/binary"
	"slices"
)

// shortestRun is the fewest equal codes that are worth breaking off the packed ones for.
const shortestRun = 16

// appendHybrid appends codes of so many bits in Parquet's hybrid of runs and bit-packed groups of eight.
func appendHybrid(to []byte, codes []uint32, width int) []byte {
	for len(codes) > 0 {
		n := 0
		for n < len(codes) && !startsRun(codes[n:]) {
			n += 8
		}
		if n > 0 {
			to = binary.AppendUvarint(to, uint64(n/8)<<1|1)
			end := len(to) + n/8*width // only the last group of all can be short
			n = min(n, len(codes))
			to = appendPacked(to, codes[:n], width)
			to = append(to, make([]byte, end-len(to))...)
		} else {
			n = runLength(codes)
			to = appendRun(to, codes[0], n, width)
		}
		codes = codes[n:]
	}
	return to
}

func startsRun(codes []uint32) bool {
	return len(codes) >= shortestRun && codes[0] == codes[shortestRun-1] && runLength(codes[:shortestRun]) == shortestRun
}

func runLength(codes []uint32) int {
	for i, code := range codes {
		if code != codes[0] {
			return i
		}
	}
	return len(codes)
}

func appendRun(to []byte, code uint32, count, width int) []byte {
	to = binary.AppendUvarint(to, uint64(count)<<1)
	return binary.LittleEndian.AppendUint32(to, code)[:len(to)+(width+7)/8]
}

// appendPacked appends codes of up to 32 bits, lowest bit first, and fills the last byte with zeros.
func appendPacked(to []byte, codes []uint32, width int) []byte {
	at, end := len(to), len(to)+(len(codes)*width+7)/8
	to = slices.Grow(to, end+8-at)[:end+8]
	var held uint64
	var count uint
	for _, code := range codes {
		held |= uint64(code) << (count & 63)
		count += uint(width)
		binary.LittleEndian.PutUint64(to[at:], held)
		at, held, count = at+int(count/8), held>>(count&56), count%8
	}
	return to[:end]
}
