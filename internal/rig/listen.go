package rig

import (
	"os"

	"github.com/dailyalpha/dailyalpha/internal/must"
)

// Tests run several engines at once, so each takes a free port for its dashboard.
func init() { must.Do(os.Setenv("DAILYALPHA_LISTEN", "127.0.0.1:0")) }
