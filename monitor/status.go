package monitor

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/store"
)

// Status is all that the dashboard and the metrics show of one moment.
type Status struct {
	Now       time.Time `json:"now"`
	Phase     string    `json:"phase"`
	Simulated bool      `json:"simulated"`
	Publishes bool      `json:"publishes"`
	// Problems are the engine's own. Each signal repeats them beside its own.
	Problems []Problem `json:"problems"`
	Feed     Feed      `json:"feed"`
	Stages   []Timing  `json:"stages"`
	Sinks    []Sink    `json:"sinks"`
	Signals  []Signal  `json:"signals"`

	hours hours
}

// Feed is how the input is coming in.
type Feed struct {
	Day          market.Date `json:"day,omitzero"`
	NewestMinute time.Time   `json:"newest_minute,omitzero"`
	// Lag is the trading time since today's newest minute. It is nil where no minute bars are expected.
	Lag *float64 `json:"lag_seconds"`
	// Silence is the time since any record came, or nil if none has since the start.
	Silence *float64               `json:"silence_seconds"`
	Records map[string]int         `json:"records"`
	Refused map[dataset.Reason]int `json:"refused"`
}

// Timing is how long a stage took the last time.
type Timing struct {
	service.Stage
	Seconds float64 `json:"seconds"`
}

// Sink is what one sink is owed.
type Sink struct {
	Name    string  `json:"name"`
	Backlog int     `json:"backlog"`
	Oldest  float64 `json:"oldest_seconds"`
	Refused int     `json:"refused"`
}

var stageOrder = []string{
	service.Reading, service.Applying, service.Opening, service.Predicting, service.Scoring, service.Storing, service.Sending, service.SendingTargets,
}

// Status returns how things stand. The result is shared, and must not be changed.
func (m *Monitor) Status() *Status {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.status == nil || time.Since(m.statusAt) > freshFor {
		m.status, m.statusAt = m.assess(m.Watch.State()), time.Now()
	}
	return m.status
}

func (m *Monitor) assess(state service.State) *Status {
	h := newHours(m.now().In(market.Shanghai), state.Calendar, state.Day, m.settings.Monitor.FinalWithin)
	s := &Status{
		Now: h.now, Phase: h.phase(), Simulated: m.Simulated, Publishes: state.Publishes,
		Stages: timings(state), Sinks: []Sink{}, hours: h,
	}
	snapshot, unreadable := m.stored()
	if unreadable != nil {
		snapshot = &store.Snapshot{}
	}
	for _, name := range m.settings.Sinks {
		if name != config.Parquet {
			s.Sinks = append(s.Sinks, sinkOf(name, snapshot, state))
		}
	}
	named, unnamed := m.namesIn(snapshot)
	for _, name := range slices.Sorted(maps.Keys(m.settings.Signals)) {
		s.Signals = append(s.Signals, m.signal(name, snapshot, named, state, h))
	}
	// After a day's final, nothing more of that day is waited for.
	closed := func(day market.Date) bool {
		return slices.ContainsFunc(s.Signals, func(signal Signal) bool { return signal.hasFinalOf(day) })
	}
	s.Feed = Feed{Day: state.Day, NewestMinute: state.NewestMinute, Records: state.Records, Refused: state.Refused}
	if !state.LastRecord.IsZero() {
		s.Feed.Silence = new(time.Since(state.LastRecord).Seconds())
	}
	if state.HasMinutes && m.settings.Live.Previews {
		if s.Feed.Lag = new(0.0); h.tradesToday() && !closed(h.today) {
			*s.Feed.Lag = max(0, tradedBy(h.today, h.now)-tradedBy(h.today, state.NewestMinute)).Seconds()
		}
	}
	j := judge{state, h, m.settings}
	s.Problems = inOrder(j.engine(unreadable, unnamed), j.feed(s.Feed, closed(state.Day)), j.delivery(s.Sinks))
	for i := range s.Signals {
		signal := &s.Signals[i]
		signal.Problems = inOrder(s.Problems, j.freshness(signal), j.quality(signal), j.targets(signal.Name))
		signal.Verdict = verdictOf(signal.Problems)
	}
	return s
}

func timings(state service.State) []Timing {
	all := []Timing{}
	for stage, took := range state.Took {
		all = append(all, Timing{stage, took.Seconds()})
	}
	slices.SortFunc(all, func(a, b Timing) int {
		return cmp.Or(slices.Index(stageOrder, a.Name)-slices.Index(stageOrder, b.Name), cmp.Compare(a.Of, b.Of))
	})
	return all
}

func sinkOf(name string, snapshot *store.Snapshot, state service.State) Sink {
	s := Sink{Name: name, Refused: state.Lost[name]}
	for _, p := range slices.Concat(snapshot.Publications, snapshot.Targets) {
		if state.Publishes && slices.Contains(p.Owed, name) { // a standby owes its runs only should it be elected
			s.Backlog, s.Oldest = s.Backlog+1, max(s.Oldest, time.Since(p.At).Seconds())
		}
	}
	return s
}
