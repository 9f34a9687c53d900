package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"time"

	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/features/signature"
	"github.com/dailyalpha/dailyalpha/features/signature/signaturetest"
	"github.com/dailyalpha/dailyalpha/market"
)

const speedTarget = 20.0 // the close over the faster library

// engineTimes has the seconds of each round, and the log-signatures that a whole day of streaming gave.
type engineTimes struct {
	prepare, closing, ranked, rebuilt []float64
	streamed                          []float32
}

// timeEngine feeds the last day step by step, and then repeats its last step. The close includes resampling and
// taking in that step, and checking the digests of all that is kept.
func (b *bench) timeEngine(ctx context.Context, m *simulated) (times engineTimes, err error) {
	day, universes := m.universe.Date, []features.Universe{m.universe}
	var set *signature.Set
	for range min(b.rounds, 3) {
		_, set, _ = signature.New(settings)
		started := time.Now()
		set.Prepare(m.panel, day)
		times.prepare = append(times.prepare, time.Since(started).Seconds())
	}
	// at computes after so many minutes, adds the seconds that it took to a list, and stops at the first error.
	at := func(minutes int, compute func(*panel.Panel, []features.Universe) ([]features.Values, error), seconds *[]float64) []float32 {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil
		}
		started := time.Now()
		var values []features.Values
		if values, err = compute(m.panel.Until(time.Unix(market.BarEnd(day, minutes), 0)), universes); err != nil {
			return nil
		}
		*seconds = append(*seconds, time.Since(started).Seconds())
		return values[0].Data
	}
	var untimed []float64
	for end, bars := range m.today.Slices() {
		m.panel.Apply(bars)
		if minutes, _ := market.MinutesTraded(end); minutes%settings.MinuteStep == 0 {
			times.streamed = at(minutes, set.LogSignatures, &untimed)
		}
	}
	const closing = market.SessionMinutes
	for range b.rounds {
		at(closing-settings.MinuteStep, set.LogSignatures, &untimed)
		at(closing, set.LogSignatures, &times.closing)
		at(closing-settings.MinuteStep, set.LogSignatures, &untimed)
		at(closing, set.Compute, &times.ranked)
		at(0, set.LogSignatures, &untimed)
		at(closing, set.LogSignatures, &times.rebuilt)
	}
	return times, err
}

func (b *bench) compareSpeed(ctx context.Context, paths [][]signaturetest.Point, ours engineTimes) error {
	_, output, err := b.askPeers(ctx, "time", paths, b.threads, b.rounds)
	if err != nil {
		return err
	}
	var peers []struct {
		Library, Way string
		Seconds      float64
	}
	if err := json.Unmarshal(output, &peers); err != nil {
		return fmt.Errorf("reading the peers' times: %w", err)
	}
	fmt.Printf("\n%d stocks, 10 pairs, %d points; threads: %d; in ms\n", len(paths), len(paths[0]), b.threads)
	fastest := math.Inf(1)
	for _, peer := range peers {
		fastest = min(fastest, peer.Seconds)
		fmt.Printf("  %-52s %8.0f\n", fmt.Sprintf("%s, whole window (%s)", peer.Library, peer.Way), 1000*peer.Seconds)
	}
	line := func(name string, seconds float64) {
		fmt.Printf("  %-52s %8.0f %7.1f×\n", "engine, "+name, 1000*seconds, fastest/seconds)
	}
	line("the close", crosssection.Median(ours.closing))
	line("the close and ranks, which no peer does", crosssection.Median(ours.ranked))
	line("the close, with all of today rebuilt", crosssection.Median(ours.rebuilt))
	line("before the open", crosssection.Median(ours.prepare))
	line("whole window: the last two together", crosssection.Median(ours.prepare)+crosssection.Median(ours.rebuilt))
	verdict := "met"
	if fastest < speedTarget*crosssection.Median(ours.closing) {
		verdict = "MISSED"
	}
	fmt.Printf("target, the close %g× the faster library: %s\n", speedTarget, verdict)
	return nil
}
