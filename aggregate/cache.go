package aggregate

import (
	"bytes"
	"encoding/gob"
	"errors"
	"maps"
	"math"

	"github.com/dailyalpha/dailyalpha/market"
)

// keptDays is how far, in calendar days, kept scores may lie from the last that were put. No label takes longer.
const keptDays = 45

// ICKey names one daily IC.
type ICKey struct {
	Model, Label string
	Date         market.Date
}

type cachedIC struct {
	Source uint64
	IC     float64
}

type cachedScores struct {
	Source uint64
	Scores []float64
}

// ICCache saves scoring old days again. An IC is given back only for the very bundle and data that it came from,
// so a hit and a miss lead to the same bits.
type ICCache struct {
	entries map[ICKey]cachedIC
	scores  map[ICKey]cachedScores // those that wait for their labels
	changed bool
}

// DecodeICCache returns the cache that Save gave, or an empty one for anything else.
func DecodeICCache(encoded []byte) *ICCache {
	c, decoder := &ICCache{}, gob.NewDecoder(bytes.NewReader(encoded))
	if err := decoder.Decode(&c.entries); err != nil {
		c.entries = map[ICKey]cachedIC{}
	}
	if err := decoder.Decode(&c.scores); err != nil {
		c.scores = map[ICKey]cachedScores{}
	}
	return c
}

// Get returns an IC if it was put with the same hash of its sources.
func (c *ICCache) Get(key ICKey, source uint64) (ic float64, found bool) {
	entry, found := c.entries[key]
	return entry.IC, found && entry.Source == source
}

// Put replaces the IC of a key. The scores of earlier days then wait no longer.
func (c *ICCache) Put(key ICKey, source uint64, ic float64) {
	c.entries[key], c.changed = cachedIC{source, ic}, true
	maps.DeleteFunc(c.scores, func(kept ICKey, _ cachedScores) bool {
		return kept.Date < key.Date && kept.Model == key.Model && kept.Label == key.Label
	})
}

// Scores returns the scores from which an IC is to be measured, if they were put with the same hash of their sources.
func (c *ICCache) Scores(key ICKey, source uint64) []float64 {
	if kept := c.scores[key]; kept.Source == source {
		return kept.Scores
	}
	return nil
}

// PutScores keeps a day's scores until its label is known. They must not change afterwards.
func (c *ICCache) PutScores(key ICKey, source uint64, scores []float64) {
	c.scores[key], c.changed = cachedScores{source, scores}, true
	maps.DeleteFunc(c.scores, func(kept ICKey, _ cachedScores) bool {
		return kept.Date < key.Date-keptDays || kept.Date > key.Date+keptDays
	})
}

// Series returns those of the days that have an IC of a model, with the one last put for each. It is for showing:
// unlike Get, it does not check what they came from.
func (c *ICCache) Series(model, label string, days market.Calendar) (known market.Calendar, ics []float64) {
	for _, day := range days {
		if entry, found := c.entries[ICKey{model, label, day}]; found && !math.IsNaN(entry.IC) {
			known, ics = append(known, day), append(ics, entry.IC)
		}
	}
	return known, ics
}

// Save hands the encoded cache to write, if anything was put since the last time.
func (c *ICCache) Save(write func([]byte) error) error {
	if !c.changed {
		return nil
	}
	var encoded bytes.Buffer
	encoder := gob.NewEncoder(&encoded)
	err := errors.Join(encoder.Encode(c.entries), encoder.Encode(c.scores))
	if err == nil {
		err = write(encoded.Bytes())
	}
	c.changed = err != nil
	return err
}
