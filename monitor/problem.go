package monitor

import (
	"cmp"
	"fmt"
	"slices"
)

// Level says what a problem means for trading. A signal's verdict is the worst of its problems' levels.
type Level string

// The levels, worst first.
const (
	Stop    Level = "stop"
	Caution Level = "caution"
	OK      Level = "ok" // worth knowing, and no reason to hold back
)

// Code names a kind of problem, for the dashboard's texts and for alert rules.
type Code string

// The kinds of problem.
const (
	Starting       Code = "starting"
	Stuck          Code = "engine_stuck"
	StorageFailing Code = "storage_failing"
	FeedStalled    Code = "feed_stalled"
	FinalHeldBack  Code = "final_held_back"
	ScoringFailed  Code = "scoring_failed"
	RunUnreadable  Code = "run_unreadable"
	NoScores       Code = "no_scores"
	FinalLate      Code = "final_late"
	PreviewLate    Code = "preview_late"
	Outdated       Code = "outdated"
	LowCoverage    Code = "low_coverage"
	KafkaFailing   Code = "kafka_failing"
	CatchingUp     Code = "catching_up"
	MaybeHoliday   Code = "maybe_holiday"
	FinalPending   Code = "final_pending"
	SinkBehind     Code = "sink_behind"
	SinkRefused    Code = "sink_refused"
	TargetsBlocked Code = "targets_blocked"
	ModelDropped   Code = "model_dropped"
	Degraded       Code = "degraded"
	ICDecayed      Code = "ic_decayed"
	ModelOld       Code = "model_old"
	Standby        Code = "standby"
	IsPreview      Code = "preview"
	Drifted        Code = "drifted"
	StarterModels  Code = "starter_models"
	NoCalendar     Code = "no_calendar"
	RejectsFailing Code = "rejects_failing"
	NamesFailing   Code = "names_failing"
	ICsFailing     Code = "ics_failing"
)

type kind struct {
	code     Code
	level    Level
	ofSignal bool // or else of the engine
}

// kinds are worst first, and causes before their effects.
var kinds = []kind{
	{Starting, Stop, false}, {Stuck, Stop, false}, {StorageFailing, Stop, false}, {FeedStalled, Stop, false},
	{FinalHeldBack, Stop, false}, {ScoringFailed, Stop, true}, {RunUnreadable, Stop, true}, {NoScores, Stop, true},
	{Outdated, Stop, true}, {FinalLate, Stop, true}, {PreviewLate, Stop, true}, {LowCoverage, Stop, true},

	{KafkaFailing, Caution, false}, {CatchingUp, Caution, false}, {MaybeHoliday, Caution, false}, {FinalPending, Caution, true},
	{SinkBehind, Caution, false}, {SinkRefused, Caution, false}, {ModelDropped, Caution, true}, {Degraded, Caution, true},
	{TargetsBlocked, Caution, true}, {ICDecayed, Caution, true}, {ModelOld, Caution, true}, {Standby, Caution, false},

	{IsPreview, OK, true}, {Drifted, OK, true}, {StarterModels, OK, true}, {NoCalendar, OK, false}, {RejectsFailing, OK, false},
	{NamesFailing, OK, false}, {ICsFailing, OK, true},
}

func placeOf(code Code) int {
	return slices.IndexFunc(kinds, func(k kind) bool { return k.code == code })
}

// Problem is one reason not to trade, or to take care.
type Problem struct {
	Code    Code    `json:"code"`
	Level   Level   `json:"level"`
	Subject string  `json:"subject,omitempty"` // the date, models, sink or reason that it is about
	Value   float64 `json:"value,omitempty"`   // seconds, days, a share or an IC, by the code
	Detail  string  `json:"detail,omitempty"`  // the engine's own words
}

type problems []Problem

func (all *problems) addIf(applies bool, p Problem) {
	if applies {
		p.Level = kinds[placeOf(p.Code)].level
		*all = append(*all, p)
	}
}

func (all *problems) addError(code Code, err error) {
	all.addIf(err != nil, Problem{Code: code, Detail: fmt.Sprint(err)})
}

func inOrder(lists ...[]Problem) []Problem {
	all := append([]Problem{}, slices.Concat(lists...)...)
	slices.SortStableFunc(all, func(a, b Problem) int { return cmp.Compare(placeOf(a.Code), placeOf(b.Code)) })
	return all
}

func verdictOf(ordered []Problem) Level {
	if len(ordered) == 0 {
		return OK
	}
	return ordered[0].Level
}
