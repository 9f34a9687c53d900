package doctor

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/ingest/broker"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/sink"
)

func (d Doctor) checkKafka(ctx context.Context) []Finding {
	if !d.usesKafka() {
		return []Finding{found("brokers", Skipped, "Kafka is not among the sinks").advise("give --kafka if you run serve")}
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	client, err := broker.Dial(ctx, d.Settings.Kafka)
	if err != nil {
		return []Finding{FromError("brokers", Failure, err)}
	}
	defer client.Close()
	answers := found("brokers", OK, "the cluster of %s answers", strings.Join(d.Settings.Kafka.Brokers, ", "))
	return append([]Finding{answers}, d.checkTopics(ctx, client)...)
}

func (d Doctor) checkTopics(ctx context.Context, client *broker.Client) (findings []Finding) {
	settings := d.Settings.Kafka
	var topics, outputs, present []string
	for _, schema := range dataset.All {
		topics = append(topics, settings.TopicPrefix+schema.Name)
	}
	if d.usesSink(config.KafkaSink) {
		outputs = sink.KafkaTopics(settings.ScoresTopic)
		if len(d.Settings.Targets.Accounts) > 0 {
			outputs = append(outputs, d.Settings.Targets.Topic)
		}
	}
	topics = slices.Concat(topics, outputs, []string{settings.RejectsTopic})
	states, err := client.Inspect(ctx, topics...)
	if err != nil {
		return []Finding{found("topics", Failure, "%v", err).advise("check that this user may describe the topics")}
	}
	for _, topic := range topics {
		switch state, exists := states[topic]; {
		case state.Leaderless > 0:
			findings = append(findings, found("topics", Failure, "%d of the %d partitions of %s have no leader", state.Leaderless, state.Partitions, topic).
				advise("start the brokers that hold them"))
		case exists:
			present = append(present, topic)
		case topic == settings.TopicPrefix+d.Settings.Live.FinalFrom:
			findings = append(findings, found("topics", Warning, "%s does not exist, so serve would publish no final", topic).
				advise("start the feed, or check kafka.topic_prefix"))
		case slices.Contains(outputs, topic):
			findings = append(findings, found("topics", Warning, "%s does not exist yet", topic).
				advise("score and serve create it, if this user may create topics"))
		}
	}
	if outputs != nil && slices.Contains(present, settings.ScoresTopic) {
		if err := client.CheckSizeLimit(ctx, settings.ScoresTopic); err != nil {
			findings = append(findings, FromError("topics", Failure, err))
		}
	}
	if present != nil {
		findings = append(findings, found("topics", OK, "every partition has a leader in %s", strings.Join(present, ", ")))
	}
	return findings
}

func (d Doctor) checkClickHouse(ctx context.Context) []Finding {
	const check = "database"
	if !d.ClickHouse && !d.usesSink(config.ClickHouseSink) {
		return []Finding{found(check, Skipped, "ClickHouse is not among the sinks").advise("give --clickhouse to check it anyway")}
	}
	// Each address but the last may use up its time before the next is tried.
	ctx, cancel := context.WithTimeout(ctx, patience*time.Duration(len(d.Settings.ClickHouse.Addresses)))
	defer cancel()
	name := d.Settings.ClickHouse.Database
	switch applied, known, err := sink.InspectClickHouse(ctx, d.Settings.ClickHouse); {
	case err != nil:
		return []Finding{FromError(check, Failure, err)}
	case applied > known:
		return []Finding{found(check, Failure, "%s has schema version %d, and this build knows only %d", name, applied, known).
			advise("upgrade dailyalpha, or name another database")}
	case applied < known:
		return []Finding{found(check, Warning, "ClickHouse answers, and %s lacks this build's tables", name).
			advise("score and serve make them, if this user may create tables")}
	}
	return []Finding{found(check, OK, "ClickHouse answers, and %s has this build's tables", name)}
}
