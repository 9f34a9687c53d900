package features

import (
	"fmt"

	"github.com/dailyalpha/dailyalpha/market"
)

// MaxUniverse is the most stocks that may trade on a day: about twenty times the market.
const MaxUniverse = 100_000

// CheckSize refuses a day with more stocks than that.
func CheckSize(day market.Date, stocks int) error {
	if stocks > MaxUniverse {
		return fmt.Errorf("%d stocks have bars on %s, over the limit of %d; import only listed A-shares", stocks, day, MaxUniverse)
	}
	return nil
}
