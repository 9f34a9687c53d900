package config

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"time"
)

// Monitor says where the dashboard and the metrics are served, and what counts as a problem.
type Monitor struct {
	Listen string `yaml:"listen"` // host:port; port 0 takes any that is free
	Token  Secret `yaml:"token"`
	// AllowUnauthenticated lets other machines read the scores without a token.
	AllowUnauthenticated bool `yaml:"allow_unauthenticated"`

	// StallAfter is how much trading time a minute bar or a preview may be overdue.
	StallAfter time.Duration `yaml:"stall_after"`
	// FinalWithin is how long after the close a final is late.
	FinalWithin     time.Duration `yaml:"final_within"`
	SinkWithin      time.Duration `yaml:"sink_within"`
	MaxModelAgeDays int           `yaml:"max_model_age_days"`
	// MinIC is the mean IC of a signal's vote below which it has decayed.
	MinIC float64 `yaml:"min_ic"`
}

// DefaultMonitor returns the settings that hold without a file.
func DefaultMonitor() Monitor {
	return Monitor{
		Listen: "127.0.0.1:9480", StallAfter: 3 * time.Minute, FinalWithin: time.Hour, SinkWithin: time.Minute,
		MaxModelAgeDays: 400, MinIC: 0.01,
	}
}

func (m Monitor) validate() error {
	return cmp.Or(
		m.CheckListen(),
		within("monitor.stall_after", m.StallAfter, time.Second, 2*time.Hour),
		within("monitor.final_within", m.FinalWithin, time.Minute, 6*time.Hour),
		within("monitor.sink_within", m.SinkWithin, time.Second, 24*time.Hour),
		within("monitor.max_model_age_days", m.MaxModelAgeDays, 1, 36500),
		within("monitor.min_ic", m.MinIC, -1, 1),
	)
}

// CheckListen refuses an address that is malformed, or that would show the scores to other machines unasked.
func (m Monitor) CheckListen() error {
	host, port, err := net.SplitHostPort(m.Listen)
	if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil {
		return fmt.Errorf("monitor.listen is %.60q, and must be host:port, such as %s", m.Listen, DefaultMonitor().Listen)
	}
	if !IsLoopback(host) && m.Token == (Secret{}) && !m.AllowUnauthenticated {
		return fmt.Errorf("monitor.listen is %.60q, where other machines could read the scores; "+
			"set monitor.token, or set monitor.allow_unauthenticated to true", m.Listen)
	}
	return nil
}

// IsLoopback reports whether a host, without a port, can only be this machine.
func IsLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}
