package monitor

import (
	"slices"
	"testing"
	"time"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/store"
)

func TestAlertsAreOffAtLunchAtNightAndOnHolidays(t *testing.T) {
	for now := friday.At(0, 0); now.Before(reopening.At(23, 59)); now = now.Add(time.Minute) {
		today, clock := market.DateOf(now), now.Format("15:04")
		want := calendar.Has(today) && (clock >= "09:30" && clock < "11:30" || clock >= "13:00" && clock < "18:00")
		// Without a calendar, the engine knows only the days on which it has seen bars.
		for _, known := range []market.Calendar{calendar, calendar.Between(0, today)} {
			if got := newHours(now, known, 0, time.Hour).onDuty(); got != want {
				t.Fatalf("at %s, knowing %v, on duty is %v", now, known, got)
			}
		}
	}
}

func TestShiftsAreAnnouncedForWeeksAndOnlyInTradingDays(t *testing.T) {
	long := slices.Clone(calendar)
	for len(long) < 100 {
		long = append(long, long.NextOpen(long[len(long)-1]))
	}
	shifts := newHours(friday.At(20, 0), long, 0, time.Hour).shifts()
	if last := market.DateOf(shifts[len(shifts)-1].to); last < friday+50 {
		t.Errorf("the last is on %s", last)
	}
	for i, got := range shifts {
		day := long[1+i/2]
		if want := []shift{{day.At(9, 30), day.At(11, 30)}, {day.At(13, 0), day.At(18, 0)}}[i%2]; !got.from.Equal(want.from) || !got.to.Equal(want.to) {
			t.Fatalf("shift %d is %v, and want %v", i, got, want)
		}
	}
}

func TestYesterdaysFinalCallsForCareFromTheCloseUntilTodaysComes(t *testing.T) {
	for overdue, known := range map[Code]market.Calendar{FinalLate: calendar, MaybeHoliday: {friday}} {
		s := newScene(t)
		s.state.HasMinutes, s.state.Calendar = false, known
		s.publish(run.Final, friday.Close())
		for _, s.clock = range []time.Time{(friday + 1).At(15, 30), monday.At(14, 59)} {
			s.expect(t, OK)
		}
		for _, s.clock = range []time.Time{monday.Close(), monday.At(16, 0)} {
			s.expect(t, Caution, FinalPending)
		}
		s.clock = monday.At(16, 1)
		s.expect(t, kinds[placeOf(overdue)].level, overdue)
		s.publish(run.Final, monday.Close())
		s.expect(t, OK)
	}
}

func TestALaterFirstDateMakesAModelNoYounger(t *testing.T) {
	s := newScene(t)
	s.publish(run.Final, monday.Close(), func(r *run.Run) { r.Models[0].Version, r.Models[0].Bundle = monday, "added again" })
	s.state.LabelsKnownOn = map[string]market.Date{"added again": monday - 400}
	s.expect(t, OK)
	s.state.LabelsKnownOn["added again"]--
	s.expect(t, Caution, ModelOld)
}

func TestBreaksAreNoStallsAndStallsShowOnceTradingResumes(t *testing.T) {
	s := newScene(t)
	s.publish(run.Preview, monday.At(11, 30))
	for _, s.clock = range []time.Time{monday.At(12, 59), monday.At(13, 4)} {
		s.expect(t, OK)
	}
	s.clock = monday.At(13, 5)
	s.expect(t, Stop, FeedStalled)
	s.state.Step = 15 * time.Minute
	s.expect(t, OK)

	s.publish(run.Final, monday.Close())
	for _, s.clock = range []time.Time{monday.At(23, 0), (monday + 2).At(10, 0), reopening.At(9, 45)} {
		s.expect(t, OK)
	}
	s.clock = reopening.At(10, 0)
	s.expect(t, Stop, FeedStalled)
	s.state.HasMinutes = false
	s.expect(t, OK)
	s.clock = reopening.At(16, 1)
	s.expect(t, Stop, FinalLate)
}

func TestWithoutACalendarASilentDayIsInDoubtUntilItIsTooLongForAHoliday(t *testing.T) {
	s := newScene(t)
	s.state.Calendar = market.Calendar{friday}
	s.publish(run.Final, friday.Close())
	s.clock = (friday + 2).At(10, 0)
	s.expect(t, OK)
	s.clock = monday.At(10, 0)
	s.expect(t, Caution, MaybeHoliday)
	s.clock = (monday + 30).At(10, 0)
	s.expect(t, Stop, Outdated)

	s.publish(run.Preview, monday.At(10, 0))
	s.expect(t, OK)
	s.clock = monday.At(10, 5)
	s.expect(t, Stop, FeedStalled)
}

func TestEachFailureIsNamed(t *testing.T) {
	now := monday.At(10, 0)
	rerun := func(change func(*run.Run)) func(*scene) {
		return func(s *scene) { s.publish(run.Preview, now, change) }
	}
	degraded := func(reason run.Reason) func(*scene) {
		return rerun(func(r *run.Run) { r.Degraded = []run.Degradation{{Reason: reason}} })
	}
	failing := func(name, of string) func(*scene) {
		return func(s *scene) { s.state.Troubles[service.Stage{Name: name, Of: of}] = "it fails" }
	}
	owing := func(s *scene) {
		s.snapshot = must.Get(s.workspace.Update(func(m *store.Manifest) {
			m.Publications[0].Owed, m.Publications[0].At = []string{"kafka"}, time.Now().Add(-2*time.Minute)
		}))
	}
	for code, cause := range map[Code]func(*scene){
		Starting:       func(s *scene) { s.state.Beat = time.Time{} },
		Stuck:          func(s *scene) { s.state.Beat = time.Now().Add(-time.Hour) },
		StorageFailing: func(s *scene) { s.state.Beat = time.Now().Add(-time.Hour); failing(service.Storing, "")(s) },
		KafkaFailing:   failing(service.Reading, ""),
		ScoringFailed:  failing(service.Scoring, signal),
		CatchingUp:     func(s *scene) { s.state.CaughtUp = time.Time{} },
		FinalHeldBack:  func(s *scene) { s.state.HeldBack = true },
		FinalLate:      func(s *scene) { s.publish(run.Preview, monday.Close()); s.clock = monday.At(16, 1) },
		FinalPending:   func(s *scene) { s.publish(run.Preview, monday.Close()) },
		PreviewLate:    func(s *scene) { s.clock, s.state.NewestMinute = monday.At(10, 5), monday.At(10, 5) },
		LowCoverage:    degraded(run.LowCoverage),
		ModelDropped:   degraded(run.ModelLeftOut),
		Degraded:       degraded(run.NoAmount),
		ModelOld:       rerun(func(r *run.Run) { r.Models[1].Version = monday - 401 }),
		ICDecayed:      func(s *scene) { s.setICs(0.08, -0.02) }, // the plain mean would pass
		SinkBehind:     owing,
		SinkRefused:    func(s *scene) { s.state.Lost, s.state.LastLost = map[string]int{"kafka": 1}, time.Now() },
		TargetsBlocked: func(s *scene) {
			s.settings.Targets.Accounts = map[string]config.Account{"fund": {Signal: signal}, "other": {Signal: signal}}
			failing(service.Targeting, "fund")(s)
		},
		Standby: func(s *scene) { owing(s); s.state.Publishes = false },
	} {
		t.Run(string(code), func(t *testing.T) {
			s := newScene(t)
			s.publish(run.Preview, now)
			s.setICs(-0.02, 0.08)
			s.expect(t, OK)
			cause(s)
			s.expect(t, kinds[placeOf(code)].level, code)
		})
	}
}

func TestAReplayThatStopsHalfwayIsStalled(t *testing.T) {
	s := newScene(t)
	s.publish(run.Preview, monday.At(10, 0))
	s.clock, s.state.LastRecord = (monday+2).At(22, 0), time.Now()
	s.expect(t, Stop, FinalLate)
	s.state.LastRecord = time.Now().Add(-4 * time.Minute)
	s.expect(t, Stop, FeedStalled, FinalLate)
}

func TestAFinalStandsBeforeALaterPreviewAndARescoredOldDay(t *testing.T) {
	s := newScene(t)
	s.publish(run.Final, monday.Close())
	s.publish(run.Preview, monday.Close())
	s.publish(run.Final, friday.Close())
	got := s.assess(s.state).Signals[0]
	ends := []market.Symbol{got.Top[0].Symbol, got.Bottom[0].Symbol}
	if !got.hasFinalOf(monday) || !slices.Equal(ends, stocks[1:]) || got.Top[0].Name != "浦发银行" {
		t.Errorf("it shows %+v", got)
	}
}
