package main

import (
	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/internal/stack"
)

// formula lets evaluate and backtest cover a whole history, of which only a part may be scored.
const formula, formulaDays = "-Mean($turnover, 20)", 20

// lastMonths is how many trading days back the optimiser and the study start.
const lastMonths = 120

func (t *trial) withoutData() {
	t.job("version", 1, "version")
	t.job("demo", 1, "demo")
}

func (t *trial) batch() {
	bars, scored, from := t.stocks*t.days, t.stocks*t.scoredDays(), t.ago(t.scoredDays()-1)
	whole := t.dates[formulaDays].String()
	if t.wanted.MatchString("import CSV") {
		t.measure("import CSV", bars, t.deskIn("imported"), "import", "daily_bars", t.path(csvFolder))
	}
	t.discard(csvFolder)
	t.discard("imported")
	t.measure("import Parquet", bars, t.desk, "import", "daily_bars", t.path(parquetFile))
	t.job("import the same again", bars, "import", "daily_bars", t.path(parquetFile))
	t.discard(parquetFile)
	t.measure("score a range", scored, t.desk, "score", "--from", from, "--to", t.ago(1))
	t.measure("score a day", t.stocks, t.desk, "score")
	t.toSinks()
	t.job("models", 1, "models")
	t.job("explain", t.stocks, "explain", "600000.SH")
	t.job("verify a day", t.stocks, "verify", "--from", t.ago(0))
	t.job("doctor", bars, "doctor")
	t.export("export scores, Parquet", scored, "out.parquet", "scores")
	t.export("export scores, CSV", scored, "out.csv", "scores")
	t.export("export bars, Parquet", bars, "out.parquet", "daily_bars")
	t.export("export bars, CSV", bars, "out.csv", "daily_bars")
	t.export("export labels", bars, "out.parquet", "labels", "--from", t.dates[0].String())
	t.export("export features, a day", t.stocks, "out.parquet", "features", "--from", t.ago(0))
	t.job("evaluate the signal", scored, "evaluate", "--from", from)
	t.job("evaluate a formula", bars, "evaluate", "--formula", formula, "--from", whole)
	t.job("backtest the signal", scored, "backtest", "--from", from)
	t.job("backtest a formula", bars, "backtest", "--formula", formula, "--from", whole)
	t.job("copy", bars, "copy", t.path("copied"))
	t.discard("copied")
}

func (t *trial) export(name string, input int, file string, what ...string) {
	t.job(name, input, append([]string{"export", "--out", t.path(file)}, what...)...)
	t.discard(file)
}

// toSinks scores the last day again, which a sink that has not had it is then sent.
func (t *trial) toSinks() {
	settings := &t.desk.Settings
	if name := "score a day, to Kafka"; t.wanted.MatchString(name) {
		settings.Kafka, settings.Sinks = stack.SharedKafka(t).Settings(t), []string{config.KafkaSink}
		t.job(name, t.stocks, "score")
	}
	if name := "score a day, to ClickHouse"; t.wanted.MatchString(name) {
		settings.ClickHouse, settings.Sinks = stack.SharedClickHouse(t).Settings(t), []string{config.ClickHouseSink}
		t.job(name, t.stocks, "score")
	}
	settings.Sinks = []string{config.Parquet}
}

// heavy has the jobs that need years of history. They change the settings and the models, so they come last.
func (t *trial) heavy() {
	if t.days < longHistory {
		return
	}
	settings := &t.desk.Settings
	settings.Signals = config.Default().Signals
	t.job("score default signals, no ICs", t.stocks, "score", "--from", t.ago(1), "--to", t.ago(1))
	t.job("score default signals, a day", t.stocks, "score")
	t.job("backtest, optimised", t.stocks, "backtest", "--formula", formula, "--strategy", "monthly", "--index", "csi300", "--from", t.ago(lastMonths))
	if *fit {
		settings.Train.Seeds, settings.Train.Every = 1, 60
		t.job("train", t.stocks*t.days, "train", "--model", "gbdt", "--first-date", t.ago(0))
		t.job("study", t.stocks*t.days, "study", "--model", "logistic", "--seeds", "2", "--from", t.ago(lastMonths))
	}
}
