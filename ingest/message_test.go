package ingest

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/dailyalpha/dailyalpha/ingest/broker"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

const jsonBar = `{"date":"2024-03-14","symbol":"600000.SH","open":7.1,"high":7.25,"low":7.05,"close":7.2,"pre_close":7.1,"volume":100}`

func jsonMessages(t *dataset.Table) []broker.Message {
	messages := make([]broker.Message, t.Len())
	for row, value := range EncodeJSON(t) {
		messages[row] = broker.Message{ContentType: broker.JSON, Value: value}
	}
	return messages
}

func arrowMessage(t *dataset.Table) broker.Message {
	return broker.Message{ContentType: broker.Arrow, Value: must.Get(EncodeArrow(t))}
}

func TestJSONAndArrowMessagesMixInOrder(t *testing.T) {
	simulated := sim.New(sim.Options{Seed: 2, Stocks: 30, Days: 9})
	for _, want := range append(simulated.Until(market.MaxDate), simulated.Minutes(simulated.Days[0], 30)) {
		third := want.Len() / 3
		messages := append(jsonMessages(want.Slice(0, third)), arrowMessage(want.Slice(third, 2*third)))
		got, rejects := DecodeMessages(want.Schema, append(messages, jsonMessages(want.Slice(2*third, want.Len()))...), today)
		if text(got) != text(want) {
			t.Errorf("%s differs: %.2v", want.Schema.Name, rejects)
		}
	}
}

func TestABadMessageCostsOnlyItself(t *testing.T) {
	good := broker.Message{Value: []byte(jsonBar)}
	bars, _ := DecodeMessages(dataset.DailyBars, []broker.Message{good, good}, today)
	stream := arrowMessage(bars).Value
	edit := func(from, to string) broker.Message {
		return broker.Message{Value: []byte(strings.Replace(jsonBar, from, to, 1))}
	}
	for name, c := range map[string]struct {
		message broker.Message
		want    dataset.Reason
	}{
		"cut JSON":      {edit("}", ""), dataset.Malformed},
		"a list":        {broker.Message{Value: []byte("[" + jsonBar + "]")}, dataset.Malformed},
		"deep":          {broker.Message{Value: []byte(strings.Repeat("[", 100_000))}, dataset.TooLarge},
		"tombstone":     {broker.Message{}, dataset.Malformed},
		"Avro":          {broker.Message{ContentType: "avro/binary", Value: good.Value}, dataset.Malformed},
		"no close":      {edit(`"close":7.2,`, ""), dataset.MissingValue},
		"null close":    {edit("7.2,", "null,"), dataset.MissingValue},
		"a key twice":   {edit("{", `{"close":1,`), dataset.Malformed},
		"nested":        {edit("100", "{}"), dataset.BadValue},
		"wild date":     {edit("2024", "2094"), dataset.FutureDate},
		"huge":          {edit("{", "{"+strings.Repeat(" ", maxJSONBytes)), dataset.TooLarge},
		"cut Arrow":     {broker.Message{ContentType: broker.Arrow, Value: stream[:len(stream)-40]}, dataset.Malformed},
		"JSON as Arrow": {broker.Message{ContentType: broker.Arrow, Value: good.Value}, dataset.Malformed},
		"wrong dataset": {arrowMessage(sim.New(sim.Options{Stocks: 3, Days: 1}).Table(dataset.Securities)), dataset.MissingValue},
	} {
		c.message.Offset = 41
		got, rejects := DecodeMessages(dataset.DailyBars, []broker.Message{good, c.message, good}, today)
		if text(got) != text(bars) || len(rejects) != 1 || rejects[0].Reason != c.want || rejects[0].Message.Offset != 41 {
			t.Errorf("%s: kept %d; %d rejects", name, got.Len(), len(rejects))
			for _, reject := range rejects {
				t.Log(reject.Reason, reject.Detail)
			}
		}
	}
}

// The first message of a shape goes through the general parser, and those that follow it through the quick one.
func TestAJSONMessageMeansTheSameWhateverCameBeforeIt(t *testing.T) {
	usual := strings.Replace(jsonBar, "}", `, "st": false,"amount":null,"note":"x","revision":2}`, 1)
	pieces := []string{"", " ", "\n", "\t", `"`, `\`, `\"`, ",", ":", "{", "}", "-", ".", "e", "e2", "0", "7", "null", "true", `"7.2"`, "[1]", "123456789012345678"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		changed := usual
		for range 1 + random.IntN(2) {
			at := random.IntN(len(changed) + 1)
			changed = changed[:at] + pieces[random.IntN(len(pieces))] + changed[min(len(changed), at+random.IntN(6)):]
		}
		alone, refusedAlone := DecodeMessages(dataset.DailyBars, []broker.Message{{Value: []byte(changed)}}, today)
		both, refused := DecodeMessages(dataset.DailyBars, []broker.Message{{Value: []byte(usual)}, {Value: []byte(changed)}}, today)
		if text(both.Slice(1, both.Len())) != text(alone) || fmt.Sprint(refused) != fmt.Sprint(refusedAlone) {
			t.Fatalf("%s gives %s%v, and alone %s%v", changed, text(both), refused, text(alone), refusedAlone)
		}
	}
}

func TestABadRecordInAnArrowMessageIsNamedByItsRow(t *testing.T) {
	bars := sim.New(sim.Options{Seed: 1, Stocks: 10, Days: 1}).Table(dataset.DailyBars)
	bars.Numbers("low")[2] = 1e5
	got, rejects := DecodeMessages(dataset.DailyBars, []broker.Message{{Value: []byte(jsonBar)}, arrowMessage(bars)}, today)
	if got.Len() != bars.Len() || len(rejects) != 1 || rejects[0].Row != 2 || rejects[0].Reason != dataset.ImpossiblePrice {
		t.Errorf("kept %d of %d, and refused %d", got.Len(), bars.Len()+1, len(rejects))
	}
}

func FuzzEveryMessageIsKeptOrRefused(f *testing.F) {
	f.Add([]byte(jsonBar), false)
	f.Add(arrowMessage(sim.New(sim.Options{Stocks: 3, Days: 1}).Table(dataset.DailyBars)).Value, true)
	f.Fuzz(func(t *testing.T, value []byte, isArrow bool) {
		message := broker.Message{Value: value}
		if isArrow {
			message.ContentType = broker.Arrow
		}
		got, rejects := DecodeMessages(dataset.DailyBars, []broker.Message{message, {Value: []byte(jsonBar)}}, today)
		if got.Len() == 0 || !isArrow && got.Len()+len(rejects) != 2 || got.Numbers("close")[got.Len()-1] != 7.2 {
			t.Errorf("kept %d and refused %d", got.Len(), len(rejects))
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	simulated := sim.New(sim.Options{Stocks: 5400, Days: 1})
	bars := simulated.Minutes(simulated.Days[0], 30)
	for name, messages := range map[string][]broker.Message{"json": jsonMessages(bars), "arrow": {arrowMessage(bars)}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				DecodeMessages(dataset.MinuteBars, messages, today)
			}
			b.ReportMetric(float64(b.N*bars.Len())/b.Elapsed().Seconds(), "bars/s")
		})
	}
}
