package broker

import "encoding/binary"

// cursor reads Kafka's wire types from a buffer without copying. Once a read overruns the buffer,
// broken is set and all reads return zero, so a caller checks once, at the end.
type cursor struct {
	rest   []byte
	broken bool
}

func (c *cursor) take(n int) []byte {
	if n < 0 || n > len(c.rest) {
		c.rest, c.broken = nil, true
		return nil
	}
	taken := c.rest[:n:n]
	c.rest = c.rest[n:]
	return taken
}

// nullable takes n bytes, where a length of -1 stands for null.
func (c *cursor) nullable(n int) []byte {
	if n == -1 {
		return nil
	}
	return c.take(n)
}

func (c *cursor) int16() int16 {
	if b := c.take(2); b != nil {
		return int16(binary.BigEndian.Uint16(b))
	}
	return 0
}

func (c *cursor) int32() int32 {
	if b := c.take(4); b != nil {
		return int32(binary.BigEndian.Uint32(b))
	}
	return 0
}

func (c *cursor) int64() int64 {
	if b := c.take(8); b != nil {
		return int64(binary.BigEndian.Uint64(b))
	}
	return 0
}

func (c *cursor) varint() int {
	value, n := binary.Varint(c.rest)
	if n <= 0 {
		c.rest, c.broken = nil, true
		return 0
	}
	c.rest = c.rest[n:]
	return int(value)
}

// count reads the length of an array. A null array is empty.
func (c *cursor) count() int {
	n := int(c.int32())
	if n < -1 || n > len(c.rest) {
		c.rest, c.broken = nil, true
		return 0
	}
	return max(n, 0)
}
