package broker

import (
	"cmp"
	"fmt"
	"slices"
)

// abortion is a transaction that was aborted. A broker sends its records all the same, with a list of these.
type abortion struct {
	producer, first int64
}

// readCommitted returns the committed messages in a stretch of log from an offset on, and the offset to read next.
// With an error it returns what came before the damaged batch, so that nothing is ever skipped.
func readCommitted(stretch []byte, from int64, abortions []abortion) (messages []Message, next int64, err error) {
	slices.SortFunc(abortions, func(a, b abortion) int { return cmp.Compare(a.first, b.first) })
	aborting := map[int64]bool{}
	log := cursor{rest: stretch}
	messages = slices.Grow(messages, guessCount(stretch))
	for next = from; ; {
		b, whole, err := nextBatch(&log)
		for whole && len(abortions) > 0 && abortions[0].first <= b.last {
			aborting[abortions[0].producer] = true
			abortions = abortions[1:]
		}
		switch {
		case !whole:
		case b.attributes.Control():
			var abort bool
			if abort, err = b.isAbort(); abort {
				delete(aborting, b.producer)
			}
		case !b.attributes.Transactional() || !aborting[b.producer]:
			messages, err = b.appendMessages(messages, next)
		}
		if err != nil {
			return messages, next, fmt.Errorf("the batch at offset %d cannot be read: %w", b.first, err)
		}
		if !whole {
			return messages, next, nil
		}
		next = max(next, b.last+1)
	}
}
