// Package config holds the settings, their defaults, and how they are read from dailyalpha.yaml.
package config

import "time"

// Settings is everything that dailyalpha.yaml can say.
type Settings struct {
	Universe   Universe          `yaml:"universe"`
	Signals    map[string]Signal `yaml:"signals"`
	Features   Features          `yaml:"features"`
	Sinks      []string          `yaml:"sinks"`
	Inference  Inference         `yaml:"inference"`
	Kafka      Kafka             `yaml:"kafka"`
	ClickHouse ClickHouse        `yaml:"clickhouse"`
	Live       Live              `yaml:"live"`
	Import     Import            `yaml:"import"`
	Train      Train             `yaml:"train"`
	Portfolio  Portfolio         `yaml:"portfolio"`
	Targets    Targets           `yaml:"targets"`
	Monitor    Monitor           `yaml:"monitor"`
}

// Universe says which of the stocks that trade on a day are scored.
type Universe struct {
	MinListedDays int  `yaml:"min_listed_days"` // calendar days
	ST            bool `yaml:"st"`
	Beijing       bool `yaml:"beijing"`
	// MinCoverage is the share of the expected stocks below which a day counts as incomplete.
	MinCoverage float64 `yaml:"min_coverage"`
}

// Signal is a vote among models.
type Signal struct {
	// Enabled is how a file turns a built-in signal off. Parse leaves such a signal out.
	Enabled    bool     `yaml:"enabled"`
	Models     []string `yaml:"models"`
	Vote       string   `yaml:"vote"`
	Label      string   `yaml:"label"`     // what the ICs are measured against
	ICWindow   int      `yaml:"ic_window"` // trading days
	MinICs     int      `yaml:"min_ics"`   // a model with fewer weighs nothing
	Neutralise []string `yaml:"neutralise"`
}

// Inference says how models are run.
type Inference struct {
	Provider string `yaml:"provider"` // cpu or cuda
	Device   int    `yaml:"device"`
	Library  string `yaml:"library"` // a user's own copy of ONNX Runtime
	Threads  int    `yaml:"threads"` // 0 is one a core
}

// Live says when the live engine publishes.
type Live struct {
	FinalFrom string `yaml:"final_from"`
	// Quiet is how long the feed must bring no bar before a final with absent stocks is due.
	Quiet    time.Duration `yaml:"quiet"`
	Previews bool          `yaml:"previews"`
	// PreviewQuiet is Quiet for a minute's preview.
	PreviewQuiet     time.Duration `yaml:"preview_quiet"`
	PreviewRetention time.Duration `yaml:"preview_retention"`
	// Election names the consumer group in which engines elect one publisher. Without it this engine publishes.
	Election string `yaml:"election"`
}

// The values of the settings that are choices.
const (
	Parquet        = "parquet"
	ClickHouseSink = "clickhouse"
	KafkaSink      = "kafka"

	ICIRVote  = "icir"
	EqualVote = "equal"

	Industry = "industry"
	Size     = "size"
	Styles   = "styles"

	DailyBars  = "daily_bars"
	MinuteBars = "minute_bars"
)

// Two of the built-in signals: the one that commands take by default, and the published vote that it is compared with.
const (
	DefaultSignal  = "alpha10"
	BaselineSignal = "baseline10"
)

func builtInSignals() map[string]Signal {
	composite := NewSignal("vae_market", "vae_adversarial", "vae_regimes")
	composite.Vote, composite.Label = EqualVote, "return20"
	return map[string]Signal{
		DefaultSignal:  NewSignal("pv_mlp", "pv_mlp_neutral", "pv_gbdt", "bar_gru", "gru"),
		BaselineSignal: NewSignal("mlp", "gbdt", "gru", "agru"),
		"alpha20":      composite,
	}
}

// Default returns the settings that hold without a file.
func Default() Settings {
	return Settings{
		Universe:  Universe{MinListedDays: 90, MinCoverage: 0.9},
		Signals:   builtInSignals(),
		Features:  DefaultFeatures(),
		Sinks:     []string{Parquet},
		Inference: Inference{Provider: "cpu"},
		Kafka: Kafka{
			Brokers: []string{"127.0.0.1:9092"}, TopicPrefix: "market.", ScoresTopic: "alpha.scores", RejectsTopic: "alpha.rejects",
		},
		ClickHouse: ClickHouse{Addresses: []string{"127.0.0.1:9000"}, Database: "dailyalpha", User: "default"},
		Live: Live{
			FinalFrom: DailyBars, Quiet: 5 * time.Second,
			Previews: true, PreviewQuiet: time.Second, PreviewRetention: 72 * time.Hour,
		},
		Portfolio: DefaultPortfolio(), Targets: DefaultTargets(), Monitor: DefaultMonitor(),
		Train: Train{Models: builtInModels()},
	}
}

// NewSignal returns the default vote among the given models.
func NewSignal(models ...string) Signal {
	return Signal{Enabled: true, Models: append([]string{}, models...), Vote: ICIRVote, Label: "return10", ICWindow: 60, MinICs: 20}
}
