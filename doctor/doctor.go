// Package doctor checks an installation and a workspace, and says what to do about each fault. It writes nothing.
package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/service"
)

// patience is how long a server or the trainer's Python may take to answer.
const patience = 5 * time.Second

// Status is the outcome of a check.
type Status string

// The outcomes.
const (
	OK      Status = "ok"
	Skipped Status = "skipped"
	Warning Status = "warning" // scores can be made, but are the worse for it, or a command cannot run
	Failure Status = "failure" // scores cannot be made or delivered, or would be wrong
)

// Finding is one thing that a check found.
type Finding struct {
	Check  string `json:"check"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Advice string `json:"advice,omitempty"`
}

// Doctor holds what is checked. It starts the Setup's Runtime itself.
type Doctor struct {
	service.Setup
	Today market.Date
	// Kafka and ClickHouse have a server checked even though the settings do not say that it is used.
	Kafka, ClickHouse bool
	Progress          func(done, total int) // through the history's days; may be nil
}

// Run makes every check. Those that wait for others run beside those that work.
func (d Doctor) Run(ctx context.Context) []Finding {
	var trainer, kafka, clickHouse []Finding
	var waiting sync.WaitGroup
	waiting.Go(func() { trainer = checkTrainer(ctx) })
	servers := d // a copy, since startRuntime writes to d meanwhile
	waiting.Go(func() { kafka = servers.checkKafka(ctx) })
	waiting.Go(func() { clickHouse = servers.checkClickHouse(ctx) })
	runtime := d.startRuntime()
	waiting.Wait() // or reading the history could use up their time on a small machine
	data, last := d.checkData(ctx)
	return slices.Concat(runtime, trainer, kafka, clickHouse, data, d.checkModels(ctx, last))
}

func (d Doctor) usesSink(name string) bool { return slices.Contains(d.Settings.Sinks, name) }

func (d Doctor) usesKafka() bool {
	return d.Kafka || d.usesSink(config.KafkaSink) || d.Settings.Live.Election != ""
}

func found(check string, status Status, format string, args ...any) Finding {
	return Finding{Check: check, Status: status, Detail: fmt.Sprintf(format, args...)}
}

func (f Finding) advise(format string, args ...any) Finding {
	f.Advice = fmt.Sprintf(format, args...)
	return f
}

// FromError makes a finding of an error, which by this program's custom ends with what to do, after a semicolon.
func FromError(check string, status Status, err error) Finding {
	text := err.Error()
	if at := strings.LastIndex(text, "; "); at >= 0 {
		return Finding{check, status, text[:at], text[at+len("; "):]}
	}
	return Finding{Check: check, Status: status, Detail: text}
}
