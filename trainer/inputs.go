package trainer

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dailyalpha/dailyalpha/inference/bundle"
)

// CheckInputs reports inputs that a kind of model cannot read.
func CheckInputs(kind string, inputs []bundle.Input) error {
	ofStocks := slices.DeleteFunc(slices.Clone(inputs), func(in bundle.Input) bool { return in.PerDay })
	ofDay := slices.DeleteFunc(slices.Clone(inputs), func(in bundle.Input) bool { return !in.PerDay })
	if len(ofStocks) == 0 {
		return errors.New("its features are the same for every stock, so it cannot rank them")
	}
	isFlat := func(in bundle.Input) bool { return len(in.Shape) != 2 }
	switch kind {
	case "vae_market", "vae_adversarial":
		if len(ofDay) == 0 || slices.ContainsFunc(ofDay, isFlat) {
			return fmt.Errorf("%s needs sequences of the whole market, such as market_returns and market_indicators", kind)
		}
	case "vae_regimes":
		if len(ofDay) != 1 || !isFlat(ofDay[0]) {
			return fmt.Errorf("%s needs one set of weights for the whole day, such as market_regimes", kind)
		}
	default:
		if len(ofDay) > 0 {
			return fmt.Errorf("%s is one for the whole day, and %s takes only features of each stock", ofDay[0].Name, kind)
		}
	}
	for _, in := range ofStocks {
		if (kind == "gru" || kind == "agru") && (isFlat(in) || in.Shape[0] != ofStocks[0].Shape[0]) {
			return fmt.Errorf("%s reads sequences of days, all of one length, and %s has the shape %v", kind, in.Name, in.Shape)
		}
	}
	return nil
}
