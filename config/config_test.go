package config

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestAFileChangesOnlyWhatItNames(t *testing.T) {
	got, err := Parse([]byte(`
signals:
  alpha10: {vote: equal}
  trees: {models: gbdt}
kafka:
  brokers: a:1, b:2
live: {quiet: 250ms}
clickhouse:
train:
  models:
    gru: {params: {hidden: 64}}
`))
	if err != nil {
		t.Fatal(err)
	}
	want := Default()
	alpha10, gru := want.Signals[DefaultSignal], want.Train.Models["gru"]
	alpha10.Vote, gru.Params = EqualVote, map[string]float64{"hidden": 64}
	want.Signals[DefaultSignal], want.Signals["trees"], want.Train.Models["gru"] = alpha10, NewSignal("gbdt"), gru
	want.Kafka.Brokers, want.Live.Quiet = []string{"a:1", "b:2"}, 250*time.Millisecond
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestAGridTakesThePlaceOfTheBuiltInOne(t *testing.T) {
	for text, want := range map[string]Grid{
		"{}": nil, "{trees: [50, 100]}": {"trees": {50, 100}}, "": Default().Train.Models["forest"].Tune,
	} {
		got, err := Parse([]byte("train: {models: {forest: {tune: " + text + "}}}"))
		if grid := got.Train.Models["forest"].Tune; err != nil || !reflect.DeepEqual(grid, want) {
			t.Errorf("%q gives %v, %v", text, grid, err)
		}
	}
}

func TestAnAccountsNameIsCountedInLetters(t *testing.T) {
	for letters, allowed := range map[int]bool{40: true, 41: false} {
		_, err := Parse([]byte("targets: {accounts: {" + strings.Repeat("户", letters) + ": {signal: alpha10, strategy: top5}}}"))
		if (err == nil) != allowed {
			t.Errorf("%d letters give %v", letters, err)
		}
	}
}

func TestFilesAsEditorsSaveThemAreRead(t *testing.T) {
	for _, text := range []string{"\ufeffsinks: [kafka]\r\n", "---\nsinks:\n- kafka\n---\n", "# mine\n\nsinks: kafka"} {
		if got, err := Parse([]byte(text)); err != nil || !slices.Equal(got.Sinks, []string{KafkaSink}) {
			t.Errorf("%q gives %v, %v", text, got.Sinks, err)
		}
	}
	for _, text := range []string{"", "# nothing yet\n"} {
		if got, err := Parse([]byte(text)); err != nil || !reflect.DeepEqual(got, Default()) {
			t.Errorf("%q gives %v", text, err)
		}
	}
}

func TestEachBadSettingIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"sinks: []\ninference: {provder: cuda}":                          "line 2: unknown setting inference.provder; the settings there are provider,",
		"inference: {provider: gpu}":                                     `inference.provider has "gpu", and the choices are cpu, cuda`,
		"inference: {provider: }":                                        "inference.provider must be text",
		"inference: {threads: 2.5}":                                      "inference.threads must be a whole number",
		"live: {quiet: 5}":                                               "live.quiet must be a length of time",
		"sinks: [kafka]\nsinks: [clickhouse]":                            "line 2: sinks is set twice",
		"sinks: [kafka]\n---\n---\nlive: {quiet: 1s}":                    "line 3: what comes after a --- line",
		"sinks: [kafka]\n---\nlive: {quiet: 1s}":                         "after a --- line",
		"targets: {accounts: {fund: {signal: other, strategy: top5}}}":   `targets.accounts.fund.signal has "other"`,
		"targets: {accounts: {fund: {signal: alpha10, strategy: best}}}": `targets.accounts.fund.strategy has "best"`,
		"signals: {alpha10: {enabled: false}, alpha20: {enabled: false}, baseline10: {enabled: false}}": "none that is enabled",
		"train: {models: {gru: {tune: {rate: 0.1}}}}":                                                   "train.models.gru.tune.rate must be a list",
		"sinks: [postgres]":                                  `sinks has "postgres"`,
		"universe: {min_coverage: 90}":                       "universe.min_coverage is 90, and must be from 0 to 1",
		"universe: {min_coverage: .nan}":                     "universe.min_coverage is NaN",
		"signals: {mine: {vote: equal}}":                     "signals.mine.models must name at least one model",
		"signals: {../up: {models: [gru]}}":                  `signals has "../up"`,
		"signals: {alpha10: {models: [gru, gru]}}":           `has "gru" twice`,
		"signals: {alpha10: {ic_window: 10}}":                "signals.alpha10.min_ics is 20",
		"kafka: {brokers: [localhost]}":                      "host:port",
		"import: {columns: {daily_bars: {px: last}}}":        `import.columns.daily_bars has "last"`,
		"clickhouse: {password: hunter2}":                    "never the password itself",
		"features: {signature: {minute_step: 7}}":            "must divide",
		"features: {market_state: {options: {since: soon}}}": "since must be a date",
		"- a": "name: value",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q gives %v", text, err)
		}
	}
}

func TestFilesAreNamedRelativeToTheSettings(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, FileName), []byte("clickhouse: {password: {file: secret}}"), 0o600); err != nil {
		t.Fatal(err)
	}
	if got, err := Load(dir); err != nil || got.ClickHouse.Password.File != filepath.Join(dir, "secret") {
		t.Errorf("got %q, %v", got.ClickHouse.Password.File, err)
	}
}

func TestTheManualShowsTheDefaults(t *testing.T) {
	page, err := os.ReadFile("../docs/settings.md")
	if err != nil {
		t.Fatal(err)
	}
	_, shown, _ := strings.Cut(string(page), "```yaml\n")
	shown, _, _ = strings.Cut(shown, "```")
	if got, err := Parse([]byte(shown)); err != nil || shown == "" || !reflect.DeepEqual(got, Default()) {
		t.Errorf("got %+v, %v", got, err)
	}
}
