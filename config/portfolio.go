package config

// Portfolio says how scores become holdings.
type Portfolio struct{}

// DefaultPortfolio returns the settings that hold without a file.
func DefaultPortfolio() Portfolio { return Portfolio{} }

func (Portfolio) validate() error { return nil }
