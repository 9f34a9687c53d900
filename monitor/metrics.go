package monitor

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/dailyalpha/dailyalpha/market/run"
)

const namespace = "dailyalpha_"

func newStageHistogram() *prometheus.HistogramVec {
	return prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: namespace + "stage_seconds", Help: "Time that a stage took, for a model, signal or sink.",
		Buckets: prometheus.ExponentialBuckets(0.001, 2, 17),
	}, []string{"stage", "of"})
}

func (m *Monitor) metrics() http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(m.stages, collector{m}, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
}

// collector turns a Status into metrics at each scrape.
type collector struct{ *Monitor }

// Describe names nothing ahead, which the registry allows.
func (collector) Describe(chan<- *prometheus.Desc) {}

func (c collector) Collect(out chan<- prometheus.Metric) {
	s, e := c.Status(), emitter(out)
	e.engine(s)
	e.flow(s)
	for _, signal := range s.Signals {
		e.signal(signal)
	}
	series, _ := c.marketSeries() // the alerts must not go blind for want of these, and /api/market gives the error
	for _, one := range series {
		if last := len(one.Values) - 1; last >= 0 {
			e.put("market_series", "Latest value of a series that describes the market.", one.Values[last], "series", one.Key)
			e.put("market_series_timestamp_seconds", "Close of the day of that value.", float64(one.Dates[last].Close().Unix()), "series", one.Key)
		}
	}
}

type emitter chan<- prometheus.Metric

// put takes labels as names and values in turn. By Prometheus's convention, the name tells a counter.
func (e emitter) put(name, help string, value float64, labels ...string) {
	kind, named := prometheus.GaugeValue, prometheus.Labels{}
	if strings.HasSuffix(name, "_total") {
		kind = prometheus.CounterValue
	}
	for pair := range slices.Chunk(labels, 2) {
		named[pair[0]] = pair[1]
	}
	e <- prometheus.MustNewConstMetric(prometheus.NewDesc(namespace+name, help, nil, named), kind, value)
}

func (e emitter) putIfKnown(name, help string, value *float64, labels ...string) {
	if value != nil {
		e.put(name, help, *value, labels...)
	}
}

// problems gives every kind a value, so that an absent series never stands for health.
func (e emitter) problems(found []Problem, signal string) {
	for _, k := range kinds {
		if k.ofSignal == (signal != "") {
			has := slices.ContainsFunc(found, func(p Problem) bool { return p.Code == k.code })
			e.put("problem", "1 while the dashboard shows this problem.", oneIf(has), "problem", string(k.code), "level", string(k.level), "signal", signal)
		}
	}
}

func (e emitter) engine(s *Status) {
	e.problems(s.Problems, "")
	e.put("publisher", "1 on the engine that publishes, 0 on a standby.", oneIf(s.Publishes))
	e.put("market_open", "1 during continuous trading.", oneIf(s.Phase == "trading"))
	e.put("on_duty", "1 while alerts may fire: in trading hours, and until two hours after the final is due.", oneIf(s.hours.onDuty()))
	for i, shift := range s.hours.shifts() {
		e.put("shift_start_timestamp_seconds", "Start of a present or coming stretch on duty.", float64(shift.from.Unix()), "shift", strconv.Itoa(i))
		e.put("shift_end_timestamp_seconds", "End of a present or coming stretch on duty.", float64(shift.to.Unix()), "shift", strconv.Itoa(i))
	}
}

func (e emitter) flow(s *Status) {
	e.putIfKnown("feed_lag_seconds", "Trading time since today's newest minute bar.", s.Feed.Lag)
	e.putIfKnown("feed_silence_seconds", "Time since any record was read.", s.Feed.Silence)
	for name, count := range s.Feed.Records {
		e.put("records_total", "Records taken from the feed.", float64(count), "dataset", name)
	}
	for reason, count := range s.Feed.Refused {
		e.put("refused_records_total", "Records of the feed that were refused.", float64(count), "reason", string(reason))
	}
	for _, sink := range s.Sinks {
		e.put("sink_backlog_runs", "Stored runs that a sink is owed.", float64(sink.Backlog), "sink", sink.Name)
		e.put("sink_backlog_seconds", "Age of the oldest run that a sink is owed.", sink.Oldest, "sink", sink.Name)
		e.put("sink_refused_runs_total", "Runs that a sink refused for good.", float64(sink.Refused), "sink", sink.Name)
	}
}

func (e emitter) signal(s Signal) {
	e.problems(s.Problems, s.Name)
	e.put("verdict", "0 if the scores can be traded on, 1 with care, 2 if not.", float64(slices.Index([]Level{OK, Caution, Stop}, s.Verdict)), "signal", s.Name)
	if s.Run == nil {
		return
	}
	e.put("run_timestamp_seconds", "Market time of the newest run.", float64(s.Run.AsOf.Unix()), "signal", s.Name)
	e.put("run_final", "1 if the newest run is a final, 0 if a preview.", oneIf(s.Run.Kind == run.Final), "signal", s.Name)
	e.put("run_stocks", "Stocks in the newest run.", float64(s.Stocks), "signal", s.Name)
	e.put("run_coverage_ratio", "Share of the expected stocks that have a bar in the newest run.", s.Run.Coverage, "signal", s.Name)
	e.putIfKnown("signal_ic", "The models' mean rank ICs, averaged by their weights.", s.IC, "signal", s.Name)
	for i, m := range s.Models {
		of := func(more ...string) []string { return append([]string{"signal", s.Name, "model", m.Name}, more...) }
		e.put("model_weight", "A model's weight in the vote.", m.Weight, of()...)
		e.put("model_icir", "A model's ICIR in the vote.", m.ICIR, of()...)
		e.put("model_age_seconds", "Time since the last label that a model learnt from became known.", float64(m.AgeDays)*24*60*60, of()...)
		e.putIfKnown("model_ic", "A model's mean rank IC over the vote's window.", m.IC, of()...)
		const drift = "Distance of the last final from the bundle's profile, in usual deviations."
		e.putIfKnown("model_drift", drift, m.Drift.Inputs, of("of", "inputs")...)
		e.putIfKnown("model_drift", drift, m.Drift.Scores, of("of", "scores")...)
		for j, other := range s.Models[:i] {
			e.put("model_correlation", "Rank correlation of two models in the newest run.", m.Correlations[j], of("other", other.Name)...)
		}
	}
}
