// Package harness has what the benchmarks share: their start and end, clocks, files and Python peers.
//
// Benchmarks run from the repository's root. Disagreement with a peer is a failure.
// A missed speed target is only reported, as it depends on the machine and its load.
package harness

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"
)

// Main parses the flags and calls run with an empty scratch folder, which it removes even after an interrupt.
// If run fails, Main prints the error and exits.
func Main(run func(ctx context.Context, scratch string) error) {
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	scratch, err := os.MkdirTemp("", "dailyalpha-bench-")
	if err == nil {
		err = errors.Join(run(ctx, scratch), os.RemoveAll(scratch))
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}
