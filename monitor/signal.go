package monitor

import (
	"cmp"
	"math"
	"time"

	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/store"
)

const (
	stocksShown = 10
	// rollingICs is over how many ICs the chart's mean is taken.
	rollingICs = 20
)

// Signal is a signal's newest run, and whether it can be traded on.
type Signal struct {
	Name     string    `json:"name"`
	Verdict  Level     `json:"verdict"`
	Problems []Problem `json:"problems"`
	// Run is nil, and what follows is empty, until there is one.
	Run         *run.Header `json:"run"`
	PublishedAt time.Time   `json:"published_at,omitzero"`
	Stocks      int         `json:"stocks"`
	Top         []Row       `json:"top"`
	Bottom      []Row       `json:"bottom"` // worst first
	Models      []Model     `json:"models"`
	// IC is the models' mean ICs over the vote's window, averaged by their weights. It is nil while they have too few.
	IC *float64 `json:"ic"`

	unreadable, unmeasured error // of the run, and of the ICs of its finals
}

// Model is one voter of a run.
type Model struct {
	run.Model
	// AgeDays counts from the day on which its last label became known.
	AgeDays   int      `json:"age_days"`
	IC        *float64 `json:"ic"`
	RollingIC Points   `json:"rolling_ic"`
	// Correlations are of ranks in this run, with each of the models in their order.
	Correlations []float64 `json:"correlations"`
	Drift        Drift     `json:"drift"`
}

// Points are a series by date.
type Points struct {
	Dates  market.Calendar `json:"dates"`
	Values []float64       `json:"values"`
}

// summary is a run with what takes time to work out from it.
type summary struct {
	*run.Run
	correlations [][]float64
}

func (s Signal) hasFinalOf(day market.Date) bool {
	return s.Run != nil && s.Run.Date == day && s.Run.Kind == run.Final
}

// newest returns the publication that a desk would go by, among those wanted: the latest day's, a final before a preview.
func newest(snapshot *store.Snapshot, wanted func(store.Slot) bool) (best store.Publication, found bool) {
	for _, p := range snapshot.Publications {
		if wanted(p.Slot) && (p.Date > best.Date || p.Date == best.Date && (p.Kind == run.Final || best.Kind != run.Final)) {
			best, found = p, true
		}
	}
	return best, found
}

// summarise returns a signal's newest run, or nil.
func (m *Monitor) summarise(snapshot *store.Snapshot, signal string) (*summary, store.Publication, error) {
	p, found := newest(snapshot, func(slot store.Slot) bool { return slot.Signal == signal })
	if !found {
		return nil, p, nil
	}
	s, err := m.summaries.get(signal, p.Path, func() (*summary, error) {
		r, err := snapshot.Run(p)
		if err != nil {
			return nil, err
		}
		return &summary{r, correlations(r)}, nil
	})
	return s, p, err
}

func correlations(r *run.Run) [][]float64 {
	all := make([][]float64, len(r.Models))
	for i, model := range r.Models {
		all[i] = make([]float64, len(r.Models))
		for j, other := range r.Models[:i] {
			if c := crosssection.Spearman(r.ModelScores[model.Name], r.ModelScores[other.Name]); !math.IsNaN(c) {
				all[i][j], all[j][i] = c, c
			}
		}
		all[i][i] = 1
	}
	return all
}

func (m *Monitor) signal(name string, snapshot *store.Snapshot, named names, state service.State, h hours) Signal {
	s := Signal{Name: name, Top: []Row{}, Bottom: []Row{}, Models: []Model{}}
	r, publication, err := m.summarise(snapshot, name)
	if s.unreadable = err; r == nil {
		return s
	}
	s.Run, s.PublishedAt, s.Stocks = &r.Header, publication.At, len(r.Symbols)
	order := byRank(r.Run)
	for i := range min(stocksShown, len(order)) {
		s.Top, s.Bottom = append(s.Top, rowOf(r.Run, order[i], named)), append(s.Bottom, rowOf(r.Run, order[len(order)-1-i], named))
	}
	vote := m.settings.Signals[name]
	var measured map[string]panel.Series
	measured, s.unmeasured = m.icsOf(name, snapshot, state)
	var sum, weight float64
	for i, voter := range r.Models {
		// A stored run can be of a version that this engine has not loaded, which is at least as old as its first date.
		ics, learnt := measured[voter.Name], cmp.Or(state.LabelsKnownOn[voter.Bundle], voter.Version)
		model := Model{
			Model: voter, AgeDays: int(h.today - learnt), RollingIC: rolling(ics),
			Correlations: r.correlations[i], Drift: m.driftOf(voter, state.Samples[voter.Name]),
		}
		if n := len(ics.Values); n >= vote.MinICs {
			model.IC = new(crosssection.Mean(ics.Values[max(0, n-vote.ICWindow):]))
			sum, weight = sum+voter.Weight**model.IC, weight+voter.Weight
		}
		s.Models = append(s.Models, model)
	}
	if weight > 0 {
		s.IC = new(sum / weight)
	}
	return s
}

func rolling(ics panel.Series) Points {
	points := Points{market.Calendar{}, []float64{}}
	for end := rollingICs; end <= len(ics.Values); end++ {
		points.Dates, points.Values = append(points.Dates, ics.Dates[end-1]), append(points.Values, crosssection.Mean(ics.Values[end-rollingICs:end]))
	}
	return points
}
