// Package monitor says whether a live engine's scores can be traded on, as a dashboard, as metrics and as JSON.
//
// It works only when asked, from the workspace and from what the engine has left in its watch. Scoring waits for
// none of it.
package monitor

import (
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/store"
)

// freshFor is how long one reading serves all who ask, so that many viewers cost no more than one.
const freshFor = 500 * time.Millisecond

// Monitor looks at one engine.
type Monitor struct {
	// Watch is for the engine to write to.
	Watch *service.Watch
	// Simulated marks the dashboard as showing no real market.
	Simulated bool

	settings  config.Settings
	workspace *store.Workspace
	now       func() time.Time
	stages    *prometheus.HistogramVec

	// mu lets one reader work at a time.
	mu         sync.Mutex
	status     *Status
	statusAt   time.Time
	snapshot   *store.Snapshot
	snapshotAt time.Time
	summaries  memo[*summary]             // by signal
	drifts     memo[Drift]                // by model
	histories  map[string]map[string]*day // by signal and the run's path
	finalICs   map[string]*finalICs       // by signal
	measuring  bool
	names      memo[names]
	series     memo[[]Series]
}

// New returns the monitor of an engine that has yet to start. now is the market's clock.
func New(workspace *store.Workspace, settings config.Settings, now func() time.Time) *Monitor {
	m := &Monitor{
		Watch: service.NewWatch(), settings: settings, workspace: workspace, now: now, stages: newStageHistogram(),
		histories: map[string]map[string]*day{}, finalICs: map[string]*finalICs{},
	}
	m.Watch.Timed = func(stage service.Stage, took time.Duration) {
		m.stages.WithLabelValues(stage.Name, stage.Of).Observe(took.Seconds())
	}
	return m
}

// stored returns a recent snapshot. The caller holds mu.
func (m *Monitor) stored() (_ *store.Snapshot, err error) {
	if m.snapshot == nil || time.Since(m.snapshotAt) > freshFor {
		m.snapshot, err = m.workspace.Snapshot()
		m.snapshotAt = time.Now()
	}
	return m.snapshot, err
}

// memo keeps one value under each name, for as long as it is asked for with the same version.
type memo[T any] map[string]versioned[T]

type versioned[T any] struct {
	version any
	value   T
}

func (m *memo[T]) get(name string, version any, compute func() (T, error)) (T, error) {
	if kept, found := (*m)[name]; found && kept.version == version {
		return kept.value, nil
	}
	value, err := compute()
	if *m == nil {
		*m = memo[T]{}
	}
	if err == nil {
		(*m)[name] = versioned[T]{version, value}
	}
	return value, err
}
