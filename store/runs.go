package store

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
)

// modelColumn starts the name of a column that holds one model's scores.
const modelColumn = "model_"

// runSchema repeats the run's identity in each row, so that a folder of runs reads as one table.
var runSchema = &dataset.Schema{Name: "run", Open: true, Fields: []dataset.Field{
	{Name: "date", Type: dataset.Date},
	{Name: "signal", Type: dataset.Text},
	{Name: "run_id", Type: dataset.Text},
	{Name: "symbol", Type: dataset.Symbol},
	{Name: "score"},
	{Name: "rank", Type: dataset.Integer},
	{Name: "spread"},
	{Name: "deviation", Nullable: true},
}}

// runNote is what a run's file holds beside its columns.
type runNote struct {
	*run.Header
	Sources *run.Sources `json:"sources"`
}

// SlotOf returns the slot that a run fills.
func SlotOf(r *run.Run) Slot { return Slot{Signal: r.Signal, Date: r.Date, Kind: r.Kind} }

// Publish stores a run, and publishes it unless it is the latest of its slot already.
// Either way it is then owed to those of the sinks that were never sent it.
func (tx *Tx) Publish(r *run.Run, sinks []string) error {
	header, err := json.Marshal(runNote{&r.Header, &r.Sources})
	if err != nil {
		return err
	}
	slot, id := SlotOf(r), r.ID
	name, err := tx.stage(fmt.Sprintf("%s/%s/%s/%s", runsDir, r.Signal, r.Kind, r.Date), runTable(r), string(header))
	if err != nil {
		return err
	}
	tx.Update(func(m *Manifest) { m.offer(Publication{Slot: slot, RunID: id, Path: name}, sinks) })
	return nil
}

func runTable(r *run.Run) *dataset.Table {
	t, n := dataset.NewTable(runSchema), len(r.Symbols)
	t.Column("date").Ints = slices.Repeat([]int64{int64(r.Date)}, n)
	t.Column("signal").Texts = slices.Repeat([]string{r.Signal}, n)
	t.Column("run_id").Texts = slices.Repeat([]string{r.ID}, n)
	t.Column("symbol").Ints = dataset.Convert[int64](r.Symbols)
	t.Column("score").Numbers = r.Scores
	t.Column("rank").Ints = dataset.Convert[int64](r.Ranks)
	t.Column("spread").Numbers = r.Spread
	t.Column("deviation").Numbers = r.Deviation
	for _, model := range r.Models {
		t.Extend(modelColumn + model.Name).Numbers = r.ModelScores[model.Name]
	}
	t.PadTo(n)
	return t
}

// Run reads a publication's run.
func (s *Snapshot) Run(p Publication) (*run.Run, error) {
	t, header, err := readTable(runSchema, p.Path, s.workspace.places(p.Path))
	if err != nil {
		return nil, err
	}
	r := &run.Run{
		Symbols:     dataset.Convert[market.Symbol](t.Ints("symbol")),
		Scores:      t.Numbers("score"),
		Ranks:       dataset.Convert[int32](t.Ints("rank")),
		Spread:      t.Numbers("spread"),
		ModelScores: map[string][]float64{},
	}
	if err := json.Unmarshal([]byte(header), &runNote{&r.Header, &r.Sources}); err != nil {
		return nil, fmt.Errorf("%s: %w", p.Path, err)
	}
	if deviation := t.Column("deviation"); t.Len() > 0 && !deviation.IsNull(0) {
		r.Deviation = deviation.Numbers
	}
	for _, model := range r.Models {
		r.ModelScores[model.Name] = t.Extend(modelColumn + model.Name).Numbers
	}
	return r, nil
}
