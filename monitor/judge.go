package monitor

import (
	"cmp"
	"strings"
	"time"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/service"
)

const (
	// stuckAfter is far longer than loading a history or opening a day takes.
	stuckAfter = 10 * time.Minute
	// behindAfter is how long the partitions may go without all being read to their ends.
	behindAfter = 30 * time.Second
	// refusalShownFor is how long a run that a sink refused for good stays a problem.
	refusalShownFor = 24 * time.Hour
	// notableDrift is in usual deviations.
	notableDrift = 4
)

// judge finds the problems. The dashboard and the alerts both go by it, so they cannot disagree.
type judge struct {
	state    service.State
	hours    hours
	settings config.Settings
}

func isStuck(state service.State) bool {
	// While storing fails the engine waits on purpose, and a restart would not help.
	return !state.Beat.IsZero() && time.Since(state.Beat) > stuckAfter && state.Troubles[service.Stage{Name: service.Storing}] == ""
}

func (j judge) trouble(found *problems, code Code, stage service.Stage) {
	detail := j.state.Troubles[stage]
	found.addIf(detail != "", Problem{Code: code, Detail: detail})
}

func (j judge) engine(unreadable, unnamed error) (found problems) {
	started := !j.state.Beat.IsZero()
	found.addIf(!started, Problem{Code: Starting})
	found.addIf(isStuck(j.state), Problem{Code: Stuck, Value: time.Since(j.state.Beat).Seconds()})
	found.addError(StorageFailing, unreadable)
	found.addError(NamesFailing, unnamed)
	j.trouble(&found, StorageFailing, service.Stage{Name: service.Storing})
	j.trouble(&found, KafkaFailing, service.Stage{Name: service.Reading})
	j.trouble(&found, RejectsFailing, service.Stage{Name: service.Rejecting})
	found.addIf(started && time.Since(j.state.CaughtUp) > behindAfter, Problem{Code: CatchingUp})
	found.addIf(started && !j.state.Publishes, Problem{Code: Standby})
	found.addIf(started && !j.hours.knowsAhead(), Problem{Code: NoCalendar})
	return found
}

// patience is the trading time that may pass without a new minute.
func (j judge) patience() time.Duration { return j.state.Step + j.settings.Monitor.StallAfter }

// feed is told whether the open day has a final.
func (j judge) feed(feed Feed, closed bool) (found problems) {
	switch day, newest := j.state.Day, j.state.NewestMinute; {
	case feed.Lag == nil:
	case *feed.Lag > j.patience().Seconds():
		found.addIf(true, Problem{Code: FeedStalled, Value: *feed.Lag})
	case day < j.hours.today && !closed && !newest.IsZero() && newest.Before(day.Close()) && feed.Silence != nil:
		// A replay of a past day keeps its own time, so only its silence shows that it has stopped halfway.
		found.addIf(*feed.Silence > j.settings.Monitor.StallAfter.Seconds(), Problem{Code: FeedStalled, Value: *feed.Silence})
	}
	found.addIf(j.state.HeldBack, Problem{Code: FinalHeldBack, Subject: j.state.Day.String(), Value: j.state.HeldShare})
	// A feed of daily bars alone shows nothing of a day until its final is due.
	patience := j.patience()
	if feed.Lag == nil {
		patience = j.hours.today.Close().Sub(j.hours.today.Open()) + j.hours.finalWithin
	}
	day := j.hours.unaccounted(patience)
	found.addIf(day != 0 && j.hours.today-day <= panel.QuorumDays, Problem{Code: MaybeHoliday, Subject: day.String()})
	return found
}

func (j judge) delivery(sinks []Sink) (found problems) {
	for _, s := range sinks {
		found.addIf(s.Oldest > j.settings.Monitor.SinkWithin.Seconds(), Problem{
			Code: SinkBehind, Subject: s.Name, Value: s.Oldest,
			Detail: cmp.Or(j.state.Troubles[service.Stage{Name: service.Sending, Of: s.Name}], j.state.Troubles[service.Stage{Name: service.SendingTargets, Of: s.Name}]),
		})
		found.addIf(s.Refused > 0 && time.Since(j.state.LastLost) < refusalShownFor, Problem{Code: SinkRefused, Subject: s.Name, Value: float64(s.Refused)})
	}
	return found
}

// freshness asks whether a signal's newest run is the one that there should be by now.
func (j judge) freshness(s *Signal) (found problems) {
	j.trouble(&found, ScoringFailed, service.Stage{Name: service.Scoring, Of: s.Name})
	if found.addError(RunUnreadable, s.unreadable); s.unreadable != nil {
		return found
	}
	r, due, awaited := s.Run, j.hours.finalDue(), j.hours.finalAwaited()
	lacksFinal := func(day market.Date) bool { return day != 0 && (r == nil || r.Date <= day && !s.hasFinalOf(day)) }
	found.addIf(lacksFinal(due), Problem{Code: FinalLate, Subject: due.String()})
	found.addIf(lacksFinal(awaited), Problem{Code: FinalPending, Subject: awaited.String()})
	if found.addIf(r == nil, Problem{Code: NoScores}); r == nil {
		return found
	}
	// No holiday is this long, so it takes no calendar to tell.
	found.addIf(j.hours.today-r.Date > panel.QuorumDays, Problem{Code: Outdated, Subject: r.Date.String(), Value: float64(j.hours.today - r.Date)})
	if newest := j.state.NewestMinute; j.settings.Live.Previews && !newest.IsZero() {
		day := market.DateOf(newest)
		behind := tradedBy(day, newest) - tradedBy(day, r.AsOf)
		found.addIf(behind > j.patience(), Problem{Code: PreviewLate, Value: behind.Seconds()})
	}
	found.addIf(r.Kind == run.Preview, Problem{Code: IsPreview})
	return found
}

// quality asks what went into a signal's newest run.
func (j judge) quality(s *Signal) (found problems) {
	if s.Run == nil {
		return nil
	}
	for _, d := range s.Run.Degraded {
		switch d.Reason {
		case run.LowCoverage:
			found.addIf(true, Problem{Code: LowCoverage, Value: s.Run.Coverage, Detail: d.Detail})
		case run.ModelLeftOut:
			found.addIf(true, Problem{Code: ModelDropped, Detail: d.Detail})
		default:
			found.addIf(true, Problem{Code: Degraded, Subject: string(d.Reason), Detail: d.Detail})
		}
	}
	found.addError(ICsFailing, s.unmeasured)
	if s.IC != nil {
		found.addIf(*s.IC < j.settings.Monitor.MinIC, Problem{Code: ICDecayed, Value: *s.IC})
	}
	// Each of these is one line for all the models that it applies to, with the greatest value.
	ofModels := func(code Code, above float64, value func(Model) float64) {
		var names []string
		var most float64
		for _, m := range s.Models {
			if value(m) > above {
				names, most = append(names, m.Name), max(most, value(m))
			}
		}
		found.addIf(names != nil, Problem{Code: code, Subject: strings.Join(names, ", "), Value: most})
	}
	ofModels(ModelOld, float64(j.settings.Monitor.MaxModelAgeDays), func(m Model) float64 { return float64(m.AgeDays) })
	ofModels(Drifted, notableDrift, func(m Model) float64 { return m.Drift.greatest() })
	ofModels(StarterModels, 0, func(m Model) float64 { return oneIf(m.Starter) })
	return found
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
