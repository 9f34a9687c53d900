// Package strategies makes the strategy that some settings describe.
package strategies

import (
	"fmt"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/portfolio"
)

// Maker makes strategies for one panel.
type Maker struct{}

// Make returns the strategy of checked settings.
func (m *Maker) Make(s config.Strategy) (portfolio.Strategy, error) {
	switch s.Rule {
	case config.TopRule:
		return portfolio.Top(s), nil
	case config.RankedRule:
		return portfolio.Ranked(s), nil
	}
	return nil, fmt.Errorf("there is no rule %q", s.Rule)
}
