package service

import (
	"fmt"
	"math"
	"slices"

	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/inference"
	"github.com/dailyalpha/dailyalpha/ingest"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

const (
	minReferenceRows = 20
	// Scores that hardly vary would match anything within the fixed limit, so they must also match to this share
	// of their deviation.
	referenceShare = 0.01
)

// referenceSchema is the outputs that a user's own framework gave for rows of an export of features.
var referenceSchema = &dataset.Schema{Name: "reference", Keys: 2, Fields: []dataset.Field{
	keyFields[0], keyFields[1], {Name: "score"},
	{Name: "deviation", Optional: true, Nullable: true}, {Name: dataset.Revision, Type: dataset.Integer, Optional: true, Nullable: true},
}}

// readReference returns the file's rows in order. One bad row refuses it, since a check with holes is no check.
func readReference(path string) (*dataset.Table, error) {
	var chunks []*dataset.Table
	err := ingest.FileReader{Schema: referenceSchema, Today: market.MaxDate}.Read(path, func(chunk ingest.Chunk) error {
		if len(chunk.Refusals) > 0 {
			return fmt.Errorf("row %d: %s", chunk.Refusals[0].Row, chunk.Refusals[0].Detail)
		}
		chunks = append(chunks, chunk.Table)
		return nil
	})
	if err != nil {
		return nil, err
	}
	rows, t := dataset.Concat(referenceSchema, chunks...).Len(), dataset.Merge(referenceSchema, chunks...)
	switch _, deviation := crosssection.MeanDeviation(t.Numbers("score")); {
	case rows > t.Len():
		return nil, fmt.Errorf("%s has a date and symbol twice; give each once", path)
	case rows < minReferenceRows:
		return nil, fmt.Errorf("%s has %d rows, and a check needs %d; give the scores of a whole day or two", path, rows, minReferenceRows)
	case deviation == 0:
		return nil, fmt.Errorf("%s has the same score for every stock, which ranks nothing; train the model again", path)
	}
	return t, nil
}

// referenceGap returns by how much one day's predictions differ from its reference rows, or an error if by too much.
func referenceGap(rows *dataset.Table, u features.Universe, prediction inference.Prediction) (worst float64, err error) {
	outputs := map[string][][]float32{"score": prediction.Scores, "deviation": prediction.Deviations}
	_, deviation := crosssection.MeanDeviation(prediction.Scores[0])
	limit := min(inference.ProbeLimit, referenceShare*deviation)
	for row, symbol := range dataset.Convert[market.Symbol](rows.Ints("symbol")) {
		s, found := slices.BinarySearch(u.Symbols, symbol)
		if !found {
			return 0, fmt.Errorf("%s is not in the universe on %s; use rows that export features wrote from this workspace", symbol, u.Date)
		}
		for _, name := range []string{"score", "deviation"} {
			if outputs[name] == nil {
				continue
			}
			ours, theirs := float64(outputs[name][0][s]), rows.Numbers(name)[row]
			if math.IsNaN(theirs) {
				return 0, fmt.Errorf("the graph gives a %s, and %s has none on %s; add that column", name, symbol, u.Date)
			}
			if worst = max(worst, math.Abs(ours-theirs)); worst > limit {
				return 0, fmt.Errorf("%s on %s has the %s %.7g, and the engine gets %.7g (limit %.2g); check that the graph holds all your "+
					"scaling, takes the columns in the order of the export, and has dropout off, and that the reference was scored a whole day at a time",
					symbol, u.Date, name, theirs, ours, limit)
			}
		}
	}
	return worst, nil
}
