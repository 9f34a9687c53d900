package main

import (
	"context"
	"slices"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/ingest/broker"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/sink"
	"github.com/dailyalpha/dailyalpha/store"
)

// servers are a command's connections. They are made before any work, so that a wrong address changes nothing.
type servers struct {
	kafka   *broker.Client
	sinks   []sink.Sink
	targets []sink.Targets
}

// connect opens the sinks of the settings, and Kafka if they or the command need it. The caller closes the result.
func (a *app) connect(ctx context.Context, live bool) (_ *servers, err error) {
	s := &servers{}
	defer func() {
		if err != nil {
			s.close()
		}
	}()
	if live || slices.Contains(a.settings.Sinks, config.KafkaSink) {
		if s.kafka, err = broker.Dial(ctx, a.settings.Kafka); err != nil {
			return nil, err
		}
	}
	for _, name := range a.settings.Sinks {
		var opened sink.Sink
		switch name {
		case config.KafkaSink:
			opened, err = sink.NewKafka(ctx, s.kafka, a.settings.Kafka.ScoresTopic)
		case config.ClickHouseSink:
			open := func(ctx context.Context) (sink.Sink, error) {
				return sink.NewClickHouse(ctx, a.settings.ClickHouse, a.settings.Live.PreviewRetention)
			}
			if live && a.hasReached(name) {
				opened = service.OpenOnDemand(name, open)
			} else {
				opened, err = open(ctx)
			}
		default: // the workspace's Parquet is always written
			continue
		}
		if err != nil {
			return nil, err
		}
		s.sinks = append(s.sinks, opened)
	}
	return s, s.addTargets(a.settings)
}

// addTargets gives the targets the same sinks as the scores, if any account wants targets.
func (s *servers) addTargets(settings config.Settings) error {
	if len(settings.Targets.Accounts) == 0 {
		return nil
	}
	if slices.Contains(settings.Sinks, config.KafkaSink) {
		s.targets = append(s.targets, sink.NewKafkaTargets(s.kafka, settings.Targets.Topic))
	}
	if slices.Contains(settings.Sinks, config.ClickHouseSink) {
		opened, err := sink.NewClickHouseTargets(settings.ClickHouse)
		if err != nil {
			return err
		}
		s.targets = append(s.targets, opened)
	}
	return nil
}

// hasReached reports whether a sink has ever taken a run from this workspace. If so, its being down is an outage
// and no mistake in the settings, and must not keep an engine that is restarting from its other sinks.
func (a *app) hasReached(name string) bool {
	snapshot, err := a.workspace.Snapshot()
	return err == nil && slices.ContainsFunc(snapshot.Publications, func(p store.Publication) bool { return slices.Contains(p.Sent, name) })
}

func (s *servers) close() {
	for _, opened := range s.sinks {
		_ = opened.Close() // all that was sent has been acknowledged
	}
	for _, opened := range s.targets {
		_ = opened.Close()
	}
	if s.kafka != nil {
		s.kafka.Close()
	}
}
