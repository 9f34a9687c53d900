package service

import (
	"time"

	"go.uber.org/zap"
)

// repeatAfter is how often a trouble that lasts is logged again.
const repeatAfter = time.Minute

// notice logs a step that is retried: when it begins to fail, now and then while it does, and when it recovers.
type notice struct {
	log    *zap.Logger
	what   string
	logged time.Time // zero while all is well
	said   string
	// The watch, if set, holds the error under the stage for as long as it lasts.
	watch *Watch
	stage Stage
}

func (n *notice) report(err error) {
	n.watch.trouble(n.stage, err)
	switch since := time.Since(n.logged); {
	case err == nil && !n.logged.IsZero():
		n.log.Info(n.what + " works again")
		n.logged = time.Time{}
	case err != nil && (since > repeatAfter || err.Error() != n.said && since > retryAfter):
		n.log.Error(n.what+" failed", zap.Error(err))
		n.logged, n.said = time.Now(), err.Error()
	}
}
