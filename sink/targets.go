package sink

import (
	"context"
	"fmt"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/target"
)

// Targets is a place where desks read targets. It keeps Sink's promises for each account and date, and Finals has
// the account in place of the signal. It reaches its server only when used, so that it cannot keep scoring from starting.
type Targets interface {
	Name() string
	Send(ctx context.Context, publication target.Publication) error
	Finals(ctx context.Context, since market.Date) (map[Key]string, error)
	Close() error
}

func checkTargets(p target.Publication) error {
	if max(p.TradeDate, market.DateOf(p.PublishedAt)) > lastDate {
		return refuseTargets(p, fmt.Errorf("their trade date or time of publication is after %s", lastDate))
	}
	return nil
}

func refuseTargets(p target.Publication, cause error) error {
	return fmt.Errorf("%w: targets of %s on %s: %w", ErrRefused, p.Account, p.Date, cause)
}
