package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net"
	"regexp"
	"slices"
	"strings"
	"time"
)

var plainName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,39}$`)

// IsPlainName reports whether a name may be that of a signal or a model, and so of a folder.
func IsPlainName(name string) bool { return plainName.MatchString(name) }

var topicName = regexp.MustCompile(`^[A-Za-z0-9._-]{1,200}$`)

// validate returns the first problem. Names that higher layers define, such as labels, are checked there.
func (s Settings) validate() error {
	if len(s.Signals) == 0 {
		return errors.New("signals has none that is enabled")
	}
	problems := []error{
		within("universe.min_listed_days", s.Universe.MinListedDays, 0, 3650),
		within("universe.min_coverage", s.Universe.MinCoverage, 0, 1),
		s.Features.validate(), s.Import.validate(), s.Portfolio.Validate(), s.Targets.validate(), s.Monitor.validate(),
		listOf("sinks", s.Sinks, Parquet, ClickHouseSink, KafkaSink),
		oneOf("inference.provider", s.Inference.Provider, "cpu", "cuda"),
		within("inference.device", s.Inference.Device, 0, 255),
		within("inference.threads", s.Inference.Threads, 0, 1024),
		addresses("kafka.brokers", s.Kafka.Brokers),
		topic("kafka.topic_prefix", s.Kafka.TopicPrefix+"x"),
		topic("kafka.scores_topic", s.Kafka.ScoresTopic),
		topic("kafka.rejects_topic", s.Kafka.RejectsTopic),
		oneOf("kafka.sasl.mechanism", cmp.Or(s.Kafka.SASL.Mechanism, "plain"), "plain", "scram-sha-256", "scram-sha-512"),
		addresses("clickhouse.addresses", s.ClickHouse.Addresses),
		oneOf("live.final_from", s.Live.FinalFrom, DailyBars, MinuteBars),
		within("live.quiet", s.Live.Quiet, time.Millisecond, time.Hour),
		within("live.preview_quiet", s.Live.PreviewQuiet, time.Millisecond, time.Minute),
		within("live.preview_retention", s.Live.PreviewRetention, time.Second, 31*24*time.Hour),
		topic("live.election", cmp.Or(s.Live.Election, "x")),
		s.Train.validate(),
	}
	for _, name := range slices.Sorted(maps.Keys(s.Signals)) {
		problems = append(problems, s.Signals[name].validate(name))
	}
	return cmp.Or(append(problems, s.Targets.fit(s))...)
}

func (s Signal) validate(name string) error {
	path := "signals." + name
	if len(s.Models) == 0 {
		return fmt.Errorf("%s.models must name at least one model", path)
	}
	problems := []error{
		plain("signals", name),
		listOf(path+".models", s.Models, s.Models...),
		oneOf(path+".vote", s.Vote, ICIRVote, EqualVote),
		within(path+".ic_window", s.ICWindow, 2, 1000),
		within(path+".min_ics", s.MinICs, 2, s.ICWindow),
		listOf(path+".neutralise", s.Neutralise, Industry, Size, Styles),
	}
	for _, model := range s.Models {
		problems = append(problems, plain(path+".models", model))
	}
	return cmp.Or(problems...)
}

func within[T cmp.Ordered](path string, value, least, most T) error {
	if value >= least && value <= most {
		return nil
	}
	return fmt.Errorf("%s is %v, and must be from %v to %v", path, value, least, most)
}

func oneOf(path, value string, choices ...string) error {
	if slices.Contains(choices, value) {
		return nil
	}
	return fmt.Errorf("%s has %q, and the choices are %s", path, value, strings.Join(choices, ", "))
}

func listOf(path string, values []string, choices ...string) error {
	for i, value := range values {
		if slices.Contains(values[:i], value) {
			return fmt.Errorf("%s has %q twice", path, value)
		}
		if err := oneOf(path, value, choices...); err != nil {
			return err
		}
	}
	return nil
}

func plain(path, name string) error {
	if IsPlainName(name) {
		return nil
	}
	return fmt.Errorf("%s has %q; a name is a lower-case letter, then up to 39 lower-case letters, digits or _", path, name)
}

func topic(path, name string) error {
	if topicName.MatchString(name) {
		return nil
	}
	return fmt.Errorf("%s must be made of letters, digits, dots, - and _", path)
}

func addresses(path string, list []string) error {
	if len(list) == 0 {
		return fmt.Errorf("%s must list at least one host:port", path)
	}
	for _, address := range list {
		if _, _, err := net.SplitHostPort(address); err != nil || strings.ContainsAny(address, "/@") {
			return fmt.Errorf("%s must list addresses of the form host:port", path)
		}
	}
	return nil
}
