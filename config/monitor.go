package config

// Monitor says where the dashboard and the metrics are served.
type Monitor struct{}

// DefaultMonitor returns the settings that hold without a file.
func DefaultMonitor() Monitor { return Monitor{} }

func (Monitor) validate() error { return nil }
