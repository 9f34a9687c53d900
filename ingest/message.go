package ingest

import (
	"sort"
	"strings"

	"github.com/dailyalpha/dailyalpha/ingest/broker"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// Reject is a refused record of a message, or a refused message.
type Reject struct {
	Message         broker.Message
	dataset.Refusal // Row counts from 0 within the message
}

// DecodeMessages returns the sound records of some messages of one dataset, in their order, and the others.
// A message without a content type is taken for JSON. It is safe for concurrent use.
func DecodeMessages(schema *dataset.Schema, messages []broker.Message, today market.Date) (*dataset.Table, []Reject) {
	read := newRows(schema, expectedRecords(schema, messages))
	records := &jsonDecoder{rows: read}
	firstRows := make([]int, len(messages))
	for i, message := range messages {
		firstRows[i] = read.count
		var refusal *dataset.Refusal
		switch mediaType(message.ContentType) {
		case "", broker.JSON:
			refusal = records.add(message.Value)
		case broker.Arrow:
			refusal = read.addStream(message.Value)
		default:
			refusal = dataset.Refuse(dataset.Malformed, "content-type %.60q is neither %s nor %s", message.ContentType, broker.JSON, broker.Arrow)
		}
		if refusal != nil {
			read.truncate(firstRows[i])
			read.addRefused(refusal)
		}
	}
	table, refusals := read.check(today)
	rejects := make([]Reject, len(refusals))
	for j, refusal := range refusals {
		i := sort.SearchInts(firstRows, refusal.Row+1) - 1
		refusal.Row -= firstRows[i]
		rejects[j] = Reject{messages[i], refusal}
	}
	return table, rejects
}

// expectedRecords guesses from an Arrow message's size, as if it had eight bytes for each value that a record needs.
func expectedRecords(schema *dataset.Schema, messages []broker.Message) (records int) {
	recordBytes := 0
	for _, field := range schema.Fields {
		if !field.Optional {
			recordBytes += 8
		}
	}
	for _, message := range messages {
		if records++; message.ContentType == broker.Arrow && !schema.Open {
			records += len(message.Value) / recordBytes
		}
	}
	return records
}

func mediaType(contentType string) string {
	if contentType == broker.JSON {
		return contentType
	}
	name, _, _ := strings.Cut(contentType, ";")
	return strings.ToLower(strings.TrimSpace(name))
}
