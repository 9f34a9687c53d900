package config

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/dailyalpha/dailyalpha/internal/must"
)

func repeated(format string, times int) string {
	var text strings.Builder
	for i := range times {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func TestSettingsPastALimitAreRefused(t *testing.T) {
	for want, text := range map[string]string{
		"larger than the limit": strings.Repeat("#", maxFileBytes+1),
		"aliases":               "train:\n  models:\n    a: &m {params: {" + repeated("p%d: 1,", 2000) + "}}\n" + repeated("    m%d: *m\n", 2000),
		"refers to itself":      "sinks: &s [*s]",
		"nested deeper":         "sinks: " + strings.Repeat("[", 500) + strings.Repeat("]", 500),
		"limit of 10000 items":  "signals: {a: {models: " + repeated("m%d ", maxListItems+1) + "}}",
	} {
		_, err := Parse([]byte(text))
		must.Fail(t, err, want)
	}
	shared := must.Get(Parse([]byte("signals: {a: &s {models: [gru]}, b: *s}")))
	if !reflect.DeepEqual(shared.Signals["b"], NewSignal("gru")) {
		t.Errorf("an alias gave %+v", shared.Signals["b"])
	}
}

func TestLeadingZerosDoNotMakeANumberOctal(t *testing.T) {
	s := must.Get(Parse([]byte("universe: {min_listed_days: 090}\nsignals: {alpha10: {ic_window: 060}}\nclickhouse: {user: 007}")))
	if s.Universe.MinListedDays != 90 || s.Signals[DefaultSignal].ICWindow != 60 || s.ClickHouse.User != "007" {
		t.Errorf("got %+v", s)
	}
}

func TestWhatOnlyLooksRightIsNamed(t *testing.T) {
	dir := t.TempDir()
	for text, want := range map[string]string{
		"```yaml\nsinks: kafka\n```\n":            "line 1 has a ``` of Markdown",
		"# 设置：\nuniverse:\n  st:\u00a0true\n":     "line 3 has a no-break space",
		"universe:\n  st：true\n":                  "line 2 has a full-width colon",
		"universe: {min_listed_days: \"1200\"}\n": "a whole number, without quotes",
	} {
		must.Do(os.WriteFile(filepath.Join(dir, FileName), []byte(text), 0o600))
		_, err := Load(dir)
		must.Fail(t, err, want)
	}
}

func TestATokenSavedByNotepadIsFoundBesideTheSettings(t *testing.T) {
	dir := t.TempDir()
	must.Do(os.WriteFile(filepath.Join(dir, FileName), []byte("monitor: {token: {file: token}}"), 0o600))
	must.Do(os.WriteFile(filepath.Join(dir, "token"), []byte("\ufeffsesame\r\n"), 0o600))
	if token := must.Get(must.Get(Load(dir)).Monitor.Token.Read()); token != "sesame" {
		t.Errorf("got %q", token)
	}
}

func FuzzSettingsAreRefusedOrSurviveBeingWrittenOut(f *testing.F) {
	f.Add(must.Get(yaml.Marshal(Default())))
	f.Add([]byte("signals: {a: &s {models: gru mlp, ic_window: 040}, b: *s}\nlive: {quiet: 1s}\n---\n"))
	f.Add([]byte("import: {columns: {daily_bars: {px: close}}}\ntrain: {models: {gru: {params: {rate: 1e-3}}}}"))
	f.Fuzz(func(t *testing.T, text []byte) {
		settings, err := Parse(text)
		if err != nil {
			return
		}
		written := must.Get(yaml.Marshal(settings))
		if again, err := Parse(written); err != nil || string(must.Get(yaml.Marshal(again))) != string(written) {
			t.Fatalf("%s\nreads back as %+v, %v", written, again, err)
		}
	})
}
