//go:build integration

package monitor

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features/sets"
	"github.com/dailyalpha/dailyalpha/inference/bundle"
	"github.com/dailyalpha/dailyalpha/inference/inferencetest"
	"github.com/dailyalpha/dailyalpha/inference/starter"
	"github.com/dailyalpha/dailyalpha/ingest/broker"
	"github.com/dailyalpha/dailyalpha/internal/memfeed"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/sim"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/service"
	"github.com/dailyalpha/dailyalpha/sink"
	"github.com/dailyalpha/dailyalpha/store"
)

const (
	pastDays = 75
	token    = "sesame"
	// markup is a stock's name, and must stay text.
	markup = "<img src=x>银行"
)

// replay is a live engine with ONNX Runtime and its monitor, on a simulated market whose clock the test moves.
type replay struct {
	*Monitor
	server  *Server
	feed    *service.FeedWriter
	clock   atomic.Int64
	today   market.Date
	named   market.Symbol
	pending []*dataset.Table // what today's feed has yet to send
}

// startReplay has played one whole day, with a bad record, and has the next ready to send.
func startReplay(t *testing.T) *replay {
	dir := t.TempDir()
	tokenFile := filepath.Join(dir, "token")
	must.Do(os.WriteFile(tokenFile, []byte(token), 0o600))
	settings := config.Default()
	vote, solo := config.NewSignal("gbdt", "mlp"), config.NewSignal("gbdt")
	vote.ICWindow, solo.Vote = 25, config.EqualVote
	settings.Signals, settings.Sinks = map[string]config.Signal{signal: vote, "solo": solo}, []string{config.KafkaSink}
	settings.Monitor.Listen, settings.Monitor.Token.File, settings.Monitor.MinIC = "127.0.0.1:0", tokenFile, -1
	settings.Inference.Library = inferencetest.Library(t)
	setup := service.Setup{
		Workspace: store.Open(dir), Settings: settings,
		SetNamed: must.Get(sets.Load(dir, settings.Features)).Named, Runtime: must.Get(service.NewRuntime(settings.Inference)),
	}
	simulated := sim.New(sim.Options{Seed: 1, Stocks: 60, Days: pastDays + 3, Start: market.MustDate("2021-01-04")})
	past := simulated.Days[:pastDays]
	must.Do(service.Store(setup.Workspace, simulated.Until(past[pastDays-1])...))
	addVersion(t, setup, "mlp", past, true)
	addVersion(t, setup, "gbdt", past, false)

	topics := &memfeed.Log{}
	r := &replay{today: simulated.Days[pastDays+1], feed: &service.FeedWriter{Producer: topics, TopicPrefix: settings.Kafka.TopicPrefix}}
	r.Monitor = New(setup.Workspace, settings, func() time.Time { return time.Unix(r.clock.Load(), 0) })
	r.clock.Store(r.today.Open().Unix())
	r.server, r.pending = must.Get(r.Listen(zap.NewNop())), simulated.On(r.today, 15)
	live := &service.Live{
		Setup: setup, Rejects: topics, Sinks: []sink.Sink{nowhere{}}, Log: zap.NewNop(), Now: time.Now, Watch: r.Watch,
		Connect: func(names []string, offsets map[broker.Partition]int64) service.Source {
			return topics.NewConsumer(names, offsets)
		},
	}
	ended := make(chan error)
	go func() { ended <- live.Run(t.Context()) }()
	t.Cleanup(func() {
		_ = r.server.Close()
		must.Do(<-ended)
	})

	for _, table := range simulated.On(simulated.Days[pastDays], 0) {
		must.Do(r.feed.Send(t.Context(), table))
	}
	must.Do(topics.Produce(t.Context(), "market.daily_bars", []broker.Record{{Value: []byte("{")}}))
	must.Eventually(t, "the first final", func() bool { return r.Status().Signals[0].Run != nil })
	r.named = r.Status().Signals[0].Top[3].Symbol
	renamed := dataset.NewTable(dataset.Names)
	renamed.Append(r.today, r.named, markup)
	must.Do(r.feed.Send(t.Context(), renamed))
	return r
}

// addVersion adds a starter model as if it had been validated on the simulated days.
func addVersion(t *testing.T, setup service.Setup, model string, days market.Calendar, profiled bool) {
	dir, last := t.TempDir(), days[len(days)-1]
	must.Do(os.CopyFS(dir, must.Get(fs.Sub(starter.FS, model+"/2021-01-04"))))
	m := must.Get(bundle.Open(os.DirFS(dir))).Manifest
	m.FirstDate, m.Training, m.Profile = last+1, bundle.Training{ValidationFrom: days[40], ValidationTo: last, LabelsKnownOn: last}, nil
	if must.Do(bundle.Write(dir, m)); profiled {
		must.Do(setup.ProfileBundle(t.Context(), dir))
	}
	must.Get(setup.AddBundle(dir))
}

// playUntil sends today's feed up to a minute, and puts the clock there.
func (r *replay) playUntil(hour, minute int) {
	end := r.today.At(hour, minute).Unix()
	for ; r.pending[0].Schema != dataset.MinuteBars || r.pending[0].Ints("time")[0] <= end; r.pending = r.pending[1:] {
		must.Do(r.feed.Send(context.Background(), r.pending[0]))
	}
	r.clock.Store(end)
}

type nowhere struct{ sink.Sink }

func (nowhere) Name() string                                { return config.KafkaSink }
func (nowhere) Send(context.Context, run.Publication) error { return nil }
