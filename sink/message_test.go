package sink

import (
	"bytes"
	"encoding/json"
	"math"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
)

func TestMessageHasEveryFieldOfAPublication(t *testing.T) {
	p := publish(sample("alpha10", day, run.Final, 20, 1), 0)
	p.PublishedAt = p.PublishedAt.In(market.Shanghai)
	for field, value := range reflect.ValueOf(*p.Run).Fields() {
		if published := field.Tag.Get("json") != "-"; published && value.IsZero() {
			t.Fatalf("the sample leaves out %s, so no test shows that the sinks keep it", field.Name)
		}
	}
	ours, err := encodeMessage(p)
	must.Do(err)
	standard, err := json.Marshal(p)
	must.Do(err)
	got, want := map[string]any{}, map[string]any{"format": 1.0}
	must.Do(json.Unmarshal(ours, &got))
	must.Do(json.Unmarshal(standard, &want))
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got %s\nwant the fields of %s", ours, standard)
	}
}

func TestAnyFiniteNumberReadsBackAsAFloatWithTheSameBits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.OneOf(rapid.SampledFrom(awkward), rapid.Float64()).Draw(t, "value")
		text := appendFloat(nil, value)
		var back float64
		if err := json.Unmarshal(text, &back); err != nil || math.Float64bits(back) != math.Float64bits(value) || !bytes.ContainsAny(text, ".e") {
			t.Fatalf("%v is written as %s (%v)", value, text, err)
		}
	})
}

func BenchmarkEncodeMessage(b *testing.B) {
	p := publish(sample("alpha10", day, run.Final, wholeMarket, 1), 0)
	for b.Loop() {
		message, err := encodeMessage(p)
		must.Do(err)
		b.ReportMetric(float64(len(message)), "bytes")
	}
}
