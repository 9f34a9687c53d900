package main

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/ingest/broker"
	"github.com/dailyalpha/dailyalpha/monitor"
	"github.com/dailyalpha/dailyalpha/service"
)

func init() { register((*app).serveCommand) }

func (a *app) serveCommand() *cobra.Command {
	var acceptGaps bool
	var logFormat string
	var monitoring func() (config.Monitor, error)
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Score the Kafka feed live, until interrupted",
		Long: "Read the market.* topics from where the workspace left off, publish a preview on each minute bar and a final\n" +
			"after the close, and send them to the sinks of the settings. It serves a dashboard and metrics meanwhile.\n" +
			"SIGTERM or Ctrl-C stops it cleanly.",
		Example: "  dailyalpha serve --dir desk\n  dailyalpha serve --dir standby --listen 127.0.0.1:9481",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			log, err := newLog(cmd.ErrOrStderr(), logFormat, zap.InfoLevel)
			if err != nil {
				return err
			}
			if a.settings.Monitor, err = monitoring(); err != nil {
				return err
			}
			setup, err := a.setup()
			if err != nil {
				return err
			}
			servers, err := a.connect(cmd.Context(), true)
			if err != nil {
				return err
			}
			defer servers.close()
			watcher := monitor.New(a.workspace, a.settings, time.Now)
			dashboard, err := watcher.Listen(log)
			if err != nil {
				return err
			}
			defer dashboard.Close() //nolint:errcheck // the process is ending
			log.Info("dashboard", zap.String("url", dashboard.URL))
			live := &service.Live{
				Setup: setup, Rejects: servers.kafka, Sinks: servers.sinks, AcceptGaps: acceptGaps, Log: log, Now: time.Now, Watch: watcher.Watch,
				TargetSinks: servers.targets,
				Connect: func(topics []string, offsets map[broker.Partition]int64) service.Source {
					return servers.kafka.NewConsumer(topics, offsets)
				},
			}
			if group := a.settings.Live.Election; group != "" {
				live.Elect = func(ctx context.Context, onChange func(bool)) error { return servers.kafka.Elect(ctx, group, onChange) }
			}
			return live.Run(cmd.Context())
		},
	}
	cmd.Flags().BoolVar(&acceptGaps, "accept-gaps", false, "where Kafka no longer has the stored offset, go on from its earliest record")
	cmd.Flags().StringVar(&logFormat, "log-format", "text", "text or json")
	monitoring = a.listenFlag(cmd)
	return cmd
}

func newLog(w io.Writer, format string, level zapcore.Level) (*zap.Logger, error) {
	layout := zap.NewProductionEncoderConfig()
	layout.EncodeTime, layout.EncodeDuration = zapcore.ISO8601TimeEncoder, zapcore.StringDurationEncoder
	encoders := map[string]zapcore.Encoder{"text": zapcore.NewConsoleEncoder(layout), "json": zapcore.NewJSONEncoder(layout)}
	if encoders[format] == nil {
		return nil, fmt.Errorf("--log-format is %q, and must be text or json", format)
	}
	return zap.New(zapcore.NewCore(encoders[format], zapcore.Lock(zapcore.AddSync(w)), level)), nil
}
