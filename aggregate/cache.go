package aggregate

import (
	"bytes"
	"encoding/gob"

	"github.com/dailyalpha/dailyalpha/market"
)

// ICKey names one daily IC.
type ICKey struct {
	Model, Label string
	Date         market.Date
}

type cachedIC struct {
	Source uint64
	IC     float64
}

// ICCache saves scoring old days again. An IC is given back only for the very bundle and data that it came from,
// so a hit and a miss lead to the same bits.
type ICCache struct {
	entries map[ICKey]cachedIC
	changed bool
}

// DecodeICCache returns the cache that Encode gave, or an empty one for anything else.
func DecodeICCache(encoded []byte) *ICCache {
	c := &ICCache{}
	if err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(&c.entries); err != nil {
		c.entries = map[ICKey]cachedIC{}
	}
	return c
}

// Get returns an IC if it was put with the same hash of its sources.
func (c *ICCache) Get(key ICKey, source uint64) (ic float64, found bool) {
	entry, found := c.entries[key]
	return entry.IC, found && entry.Source == source
}

// Put replaces the IC of a key.
func (c *ICCache) Put(key ICKey, source uint64, ic float64) {
	c.entries[key], c.changed = cachedIC{source, ic}, true
}

// Save hands the encoded cache to write, if anything was put since the last time.
func (c *ICCache) Save(write func([]byte) error) error {
	if !c.changed {
		return nil
	}
	var encoded bytes.Buffer
	err := gob.NewEncoder(&encoded).Encode(c.entries)
	if err == nil {
		err = write(encoded.Bytes())
	}
	c.changed = err != nil
	return err
}
