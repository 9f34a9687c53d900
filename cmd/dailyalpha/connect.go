package main

import (
	"context"
	"slices"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/ingest/broker"
	"github.com/dailyalpha/dailyalpha/sink"
)

// servers are a command's connections. They are made before any work, so that a wrong address changes nothing.
type servers struct {
	kafka *broker.Client
	sinks []sink.Sink
}

// connect opens the sinks of the settings, and Kafka if they or the command need it. The caller closes the result.
func (a *app) connect(ctx context.Context, readsKafka bool) (_ *servers, err error) {
	s := &servers{}
	defer func() {
		if err != nil {
			s.close()
		}
	}()
	if readsKafka || slices.Contains(a.settings.Sinks, config.KafkaSink) {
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
			opened, err = sink.NewClickHouse(ctx, a.settings.ClickHouse, a.settings.Live.PreviewRetention)
		default: // the workspace's Parquet is always written
			continue
		}
		if err != nil {
			return nil, err
		}
		s.sinks = append(s.sinks, opened)
	}
	return s, nil
}

func (s *servers) close() {
	for _, opened := range s.sinks {
		_ = opened.Close() // all that was sent has been acknowledged
	}
	if s.kafka != nil {
		s.kafka.Close()
	}
}
