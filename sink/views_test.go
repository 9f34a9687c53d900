//go:build integration

package sink

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/stack"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
)

// database is a sink's destination as a desk reaches it, over HTTP.
type database struct {
	t        testing.TB
	server   *stack.ClickHouse
	settings config.ClickHouse
}

func newDatabase(t testing.TB, server *stack.ClickHouse) database {
	return database{t, server, server.Settings(t)}
}

func (d database) subject() subject { return subject{open: d.open, latest: d.latest} }

func (d database) open() Sink {
	d.t.Helper()
	s, err := NewClickHouse(d.t.Context(), d.settings, retention)
	must.Do(err)
	d.t.Cleanup(func() { must.Do(s.Close()) })
	return s
}

func (d database) query(sql string) string {
	d.t.Helper()
	return d.server.Query(d.t, d.settings.Database, sql)
}

func (d database) expectRows(sql, want string) {
	d.t.Helper()
	if got := d.query(sql); got != want {
		d.t.Fatalf("%s\ngave %q, want %q", sql, got, want)
	}
}

func rowsOf[Row any](d database, sql string) (rows []Row) {
	d.t.Helper()
	text := d.query(sql + ` SETTINGS date_time_output_format = 'iso', output_format_json_quote_64bit_integers = 0 FORMAT JSONEachRow`)
	for line := range strings.Lines(text) {
		var row Row
		must.Do(json.Unmarshal([]byte(line), &row))
		rows = append(rows, row)
	}
	return rows
}

type runRow struct {
	run.Header
	PublishedAt time.Time `json:"published_at"`
	Stocks      int
}

// Numbers travel as their bits, so that no printing can hide a change.
type scoreRow struct {
	Publication   string
	Symbol        market.Symbol
	Rank          int32
	Score, Spread uint64
	Deviation     *uint64
	Models        map[string]uint64
}

// latest rebuilds the publications from runs_latest and scores_latest.
func (d database) latest() (publications []run.Publication) {
	d.t.Helper()
	scores := map[string][]scoreRow{}
	for _, row := range rowsOf[scoreRow](d, `SELECT concat(run_id, signal, date, kind, formatDateTime(published_at, '%F %T.%f', 'UTC')) AS Publication,
		symbol, rank, reinterpretAsUInt64(score) AS Score, reinterpretAsUInt64(spread) AS Spread, reinterpretAsUInt64(deviation) AS Deviation,
		mapApply((name, value) -> (name, reinterpretAsUInt64(value)), model_scores) AS Models FROM scores_latest ORDER BY symbol`) {
		scores[row.Publication] = append(scores[row.Publication], row)
	}
	for _, row := range rowsOf[runRow](d, `SELECT run_id AS id, signal, definition, date, kind, as_of, published_at, stocks, coverage, missing, provider,
		CAST(arrayZip(degraded, degraded_details), 'Array(Tuple(reason String, detail String))') AS Degraded,
		CAST(arrayZip(model_names, model_versions, model_bundles, model_starters, model_shadows, model_weights, model_icirs, model_ics),
			'Array(Tuple(name String, version Date, bundle String, starter Bool, shadow Bool, weight Float64, icir Float64, ics UInt32))') AS models
		FROM runs_latest`) {
		key := row.ID + row.Signal + row.Date.String() + string(row.Kind) + row.PublishedAt.UTC().Format("2006-01-02 15:04:05.000000")
		if len(scores[key]) != row.Stocks {
			d.t.Fatalf("run %s has %d stocks, and %d rows in the view", row.ID, row.Stocks, len(scores[key]))
		}
		publications = append(publications, run.Publication{PublishedAt: row.PublishedAt, Run: assemble(row.Header, scores[key])})
		delete(scores, key)
	}
	if len(scores) > 0 {
		d.t.Fatalf("scores_latest has rows of %d publications that runs_latest lacks", len(scores))
	}
	return publications
}

func assemble(header run.Header, rows []scoreRow) *run.Run {
	header.AsOf = header.AsOf.In(market.Shanghai)
	r := &run.Run{
		Header: header, Symbols: []market.Symbol{}, Ranks: []int32{},
		Scores: []float64{}, Spread: []float64{}, ModelScores: map[string][]float64{},
	}
	for _, model := range header.Models {
		r.ModelScores[model.Name] = []float64{}
	}
	for _, row := range rows {
		r.Symbols, r.Ranks = append(r.Symbols, row.Symbol), append(r.Ranks, row.Rank)
		r.Scores, r.Spread = append(r.Scores, math.Float64frombits(row.Score)), append(r.Spread, math.Float64frombits(row.Spread))
		if row.Deviation != nil {
			r.Deviation = append(r.Deviation, math.Float64frombits(*row.Deviation))
		}
		for name, bits := range row.Models {
			r.ModelScores[name] = append(r.ModelScores[name], math.Float64frombits(bits))
		}
	}
	return r
}
