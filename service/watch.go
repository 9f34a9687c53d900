package service

import (
	"maps"
	"sync"
	"time"

	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// Stage is a step of the live path.
type Stage struct {
	Name string `json:"stage"`
	Of   string `json:"of"` // the model, signal or sink, for a step that each has
}

// The stages' names, in the order in which a record meets them.
const (
	Reading        = "read" // only decoding is timed, since a poll waits for the feed
	Applying       = "apply"
	Opening        = "open_day"
	Predicting     = "predict"
	Scoring        = "score" // features, predictions and the vote
	Storing        = "store"
	Sending        = "send"
	Rejecting      = "send_rejects"
	Awaiting       = "await_holdings"
	Targeting      = "targets" // of an account, or of all
	SendingTargets = "send_targets"
)

// State is what a live engine knows of itself, beyond what is in its workspace. Its times are the machine's.
type State struct {
	// Beat is when the engine last came round its loop. It is zero during start-up.
	Beat      time.Time
	Publishes bool
	// CaughtUp is the last time that every partition was read to its end.
	CaughtUp time.Time
	Day      market.Date // the open one
	Calendar market.Calendar
	// HeldBack says that the open day's final waits, because only HeldShare of the expected stocks have a bar.
	HeldBack  bool
	HeldShare float64

	LastRecord time.Time
	// HasMinutes says that the feed has brought minute bars at some time, and so is expected to.
	HasMinutes bool
	// NewestMinute is the market time of the open day's last minute with a quorum of bars, and Step the bars' length.
	NewestMinute time.Time
	Step         time.Duration

	Records  map[string]int // by dataset, since the start
	Refused  map[dataset.Reason]int
	Lost     map[string]int // the runs that each sink has refused for good, since the start
	LastLost time.Time
	Took     map[Stage]time.Duration // the last time
	Troubles map[Stage]string        // the errors that last
	ICs      map[Measure]panel.Series
	Samples  map[string]*Sample // by model

	// LabelsKnownOn is that of each bundle that has been loaded, by its hash.
	LabelsKnownOn map[string]market.Date
}

// Measure names a model's ICs against a label.
type Measure struct{ Model, Label string }

// Watch lets others look at a live engine. The engine only leaves values here, under a lock that is held for no
// longer than a copy takes; all work on them is the reader's.
type Watch struct {
	// Timed, if set before the engine starts, is told of every stage that ends. It must not block.
	Timed func(Stage, time.Duration)

	mu    sync.Mutex
	state State
}

// NewWatch returns the watch of an engine that has not started.
func NewWatch() *Watch {
	return &Watch{state: State{
		Records: map[string]int{}, Refused: map[dataset.Reason]int{}, Lost: map[string]int{},
		Took: map[Stage]time.Duration{}, Troubles: map[Stage]string{}, Samples: map[string]*Sample{},
		LabelsKnownOn: map[string]market.Date{},
	}}
}

// State returns a copy that the engine will not change.
func (w *Watch) State() State {
	w.mu.Lock()
	defer w.mu.Unlock()
	s := w.state
	s.Records, s.Refused, s.Lost = maps.Clone(s.Records), maps.Clone(s.Refused), maps.Clone(s.Lost)
	s.Took, s.Troubles, s.Samples = maps.Clone(s.Took), maps.Clone(s.Troubles), maps.Clone(s.Samples)
	s.LabelsKnownOn = maps.Clone(s.LabelsKnownOn)
	return s
}

// update does nothing where nobody watches.
func (w *Watch) update(change func(*State)) {
	if w != nil {
		w.mu.Lock()
		defer w.mu.Unlock()
		change(&w.state)
	}
}

func (w *Watch) ended(stage Stage, began time.Time) {
	took := time.Since(began)
	w.update(func(s *State) { s.Took[stage] = took })
	if w != nil && w.Timed != nil {
		w.Timed(stage, took)
	}
}

// trouble records a stage's error, or with nil that it works.
func (w *Watch) trouble(stage Stage, err error) {
	w.update(func(s *State) {
		if delete(s.Troubles, stage); err != nil {
			s.Troubles[stage] = err.Error()
		}
	})
}
