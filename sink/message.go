package sink

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
)

// MessageFormat is the version of the scores message. It changes only when an older reader would misread it.
const MessageFormat = 1

const bytesPerNumber = 22

// encodeMessage writes the publication as encoding/json would, but for the spelling of the columns' numbers.
func encodeMessage(p run.Publication) ([]byte, error) {
	header, err := json.Marshal(struct {
		Format      int       `json:"format"`
		PublishedAt time.Time `json:"published_at"`
		run.Header
	}{MessageFormat, p.PublishedAt.In(market.Shanghai), p.Header})
	if err != nil {
		return nil, err
	}
	out := slices.Grow(header[:len(header)-1], len(p.Symbols)*bytesPerNumber*(4+len(p.ModelScores)))
	out = appendArray(append(out, `,"symbol":`...), p.Symbols, appendSymbol)
	out = appendArray(append(out, `,"score":`...), p.Scores, appendFloat)
	out = appendArray(append(out, `,"rank":`...), p.Ranks, appendRank)
	out = appendArray(append(out, `,"spread":`...), p.Spread, appendFloat)
	if len(p.Deviation) > 0 {
		out = appendArray(append(out, `,"deviation":`...), p.Deviation, appendFloat)
	}
	out = append(out, `,"model_scores":{`...)
	for i, model := range slices.Sorted(maps.Keys(p.ModelScores)) {
		name, err := json.Marshal(model)
		if err != nil {
			return nil, err
		}
		if i > 0 {
			out = append(out, ',')
		}
		out = appendArray(append(append(out, name...), ':'), p.ModelScores[model], appendFloat)
	}
	return append(out, "}}"...), nil
}

func appendArray[T any](out []byte, values []T, appendValue func([]byte, T) []byte) []byte {
	out = append(out, '[')
	for i, value := range values {
		if i > 0 {
			out = append(out, ',')
		}
		out = appendValue(out, value)
	}
	return append(out, ']')
}

func appendSymbol(out []byte, symbol market.Symbol) []byte {
	return append(symbol.AppendTo(append(out, '"')), '"')
}

func appendRank(out []byte, rank int32) []byte { return strconv.AppendInt(out, int64(rank), 10) }

// appendFloat writes the shortest text that reads back as the same bits.
// Whole numbers get a fraction, or Python would read them as integers and -0 as 0.
func appendFloat(out []byte, value float64) []byte {
	if value == math.Trunc(value) && math.Abs(value) < 1<<53 {
		return strconv.AppendFloat(out, value, 'f', 1, 64)
	}
	return strconv.AppendFloat(out, value, 'g', -1, 64)
}
