package config

// Targets says which target holdings are published with each final.
type Targets struct{}

// DefaultTargets returns the settings that hold without a file.
func DefaultTargets() Targets { return Targets{} }

func (Targets) validate() error { return nil }
