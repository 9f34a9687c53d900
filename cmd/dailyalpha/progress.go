package main

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progress draws a bar on standard error if that is a terminal, and so keeps out of logs and pipes.
type progress struct{ bar *progressbar.ProgressBar }

func newProgress(doing string) progress {
	return progress{progressbar.NewOptions(-1,
		progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetVisibility(term.IsTerminal(int(os.Stderr.Fd()))),
		progressbar.OptionSetDescription(doing), progressbar.OptionShowCount(), progressbar.OptionSetPredictTime(true),
		progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish(), progressbar.OptionSetSpinnerChangeInterval(0),
	)}
}

// report has the form that long work takes as its Progress.
func (p progress) report(done, total int) {
	if total != p.bar.GetMax() {
		p.bar.ChangeMax(total)
	}
	_ = p.bar.Set(done)
}

// clear makes room for a line of output. The next report draws the bar again.
func (p progress) clear() { _ = p.bar.Clear() }
