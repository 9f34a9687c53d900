package strategies

import (
	"cmp"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features/benchmark"
)

// On returns a strategy's settings for an index's name or code. Without one, that is its own index, or the CSI 500.
func On(s config.Strategy, index string) (config.Strategy, benchmark.Index) {
	chosen := benchmark.Named(cmp.Or(index, s.Index, benchmark.CSI500.Code))
	return s.On(chosen.Name).On(chosen.Code), chosen
}
