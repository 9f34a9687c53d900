package signature_test

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

func TestStreamingGivesTheBitsOfBatchAtEveryMinute(t *testing.T) {
	complete, p, set := whole(), loaded(0, today, beforeToday), fresh()
	set.Prepare(loaded(0, today-1, always), today)
	for end, bars := range minutesOf(today).Slices() {
		p.Apply(bars)
		minutes, _ := market.MinutesTraded(end)
		if got := unranked(set, after(p, minutes), today); minutes%25 == 0 {
			sameBits(t, "streaming", got, inBatch(after(complete, minutes), today))
		}
	}
	sameBits(t, "streaming to the close", unranked(set, p, today), inBatch(complete, today))
	sameBits(t, "going back in time", unranked(set, after(p, 60), today), inBatch(after(complete, 60), today))
}

func TestTheOrderOfArrivalDoesNotMatter(t *testing.T) {
	p, set, bars := loaded(0, today, beforeToday), fresh(), minutesOf(today)
	order := make([]int32, bars.Len())
	for i, row := range rand.New(rand.NewPCG(1, 1)).Perm(len(order)) {
		order[i] = int32(row)
	}
	for rows := range slices.Chunk(order, len(order)/5) {
		p.Apply(bars.Take(rows))
		unranked(set, p, today)
	}
	sameBits(t, "shuffling", unranked(set, p, today), inBatch(whole(), today))
}

func TestCorrectionsReachWhatIsKept(t *testing.T) {
	p, set := whole(), fresh()
	before := unranked(set, p, today)
	for name, c := range map[string]struct {
		bars   *dataset.Table
		column string
	}{
		"a late bar today":     {minutesOf(today), "volume"},
		"an earlier day's bar": {minutesOf(days[10]), "high"},
		"today's pre_close":    {dailyBars.Between(today, today), "pre_close"},
		"an earlier volume":    {minutesOf(days[11]), "volume"},
		"an earlier close":     {dailyBars.Between(days[11], days[11]), "close"},
	} {
		bar := c.bars.Take([]int32{0})
		bar.Numbers(c.column)[0] *= 1.5
		p.Apply(bar)
		got := unranked(set, p, today)
		sameBits(t, name, got, inBatch(p, today))
		if slices.Equal(rowOf(got, 1), rowOf(before, 1)) { // the first stock's minute branch
			t.Errorf("%s changed nothing", name)
		}
		before = got
	}
}

func TestWhatElseIsLoadedDoesNotMatter(t *testing.T) {
	want := inBatch(whole(), today)
	window := days.UpTo(today, settings.DailyDays)
	p := loaded(window[0], today, func(market.Date) bool { return false })
	for _, day := range window.UpTo(today, settings.MinuteDays) {
		p.Summarise(minutesOf(day), settings.MinuteStep)
	}
	sameBits(t, "summaries of just the window", unranked(fresh(), p, today), want)

	few := universeOn(p, today)
	few.Symbols = few.Symbols[3:12]
	got := must.Get(fresh().LogSignatures(p, []features.Universe{few}))[0].Data
	sameBits(t, "a smaller universe", got, want[3*1600:12*1600])
}

func TestOtherDatesAndThreadsDoNotMatter(t *testing.T) {
	p, set := whole(), fresh()
	var universes []features.Universe
	for _, d := range []int{14, 8, 12, 13, 15} {
		universes = append(universes, universeOn(p, days[d]))
	}
	threads := runtime.GOMAXPROCS(1)
	together := must.Get(fresh().Compute(p, universes))
	runtime.GOMAXPROCS(5)
	defer runtime.GOMAXPROCS(threads)
	var running sync.WaitGroup
	for i, u := range universes {
		running.Go(func() {
			set.Prepare(p, days[9+i])
			sameBits(t, "computing "+u.Date.String()+" alone", must.Get(features.ComputeOne(set, p, u)).Data, together[i].Data)
		})
	}
	running.Wait()
}

func TestALateBarForASummarisedDayIsNeverIgnored(t *testing.T) {
	p, set, bars := whole(), fresh(), minutesOf(days[11])
	p.Summarise(bars, settings.MinuteStep)
	p.Forget(dataset.MinuteBars, func(day market.Date) bool { return day == days[11] })
	unranked(set, p, today)

	late := bars.Take([]int32{7})
	late.Numbers("volume")[0] *= 3
	p.Apply(late)
	_, err := features.ComputeOne(set, p, universeOn(p, today))
	must.Fail(t, err, days[11].String(), "have arrived since")

	p.Summarise(dataset.Concat(dataset.MinuteBars, bars, late), settings.MinuteStep)
	raw := whole()
	raw.Apply(late)
	sameBits(t, "summarising again", unranked(set, p, today), inBatch(raw, today))
}
