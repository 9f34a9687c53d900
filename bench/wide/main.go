// Command wide times every command, Kafka format, sink and dashboard request of the real binary on simulated markets of
// several sizes, against real Kafka and ClickHouse, and names what grows faster than its input. It needs Linux.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/dailyalpha/dailyalpha/bench/internal/harness"
	"github.com/dailyalpha/dailyalpha/internal/stack"
)

var (
	sizes = flag.String("markets", "300x70,5400x70,54000x70,300x2432,5400x2432", "the markets, each as STOCKSxDAYS of history")
	only  = flag.String("only", "", "time only the jobs whose names match this regular expression, and those that they need")
	fit   = flag.Bool("fit", false, "also time train and study, which need \"dailyalpha setup --trainer\"")
	keep  = flag.String("keep", "", "work in this new folder, and leave each market's files and workspaces there")
	write = flag.String("write", "", "only simulate the first market, into this folder")
)

func main() {
	harness.Main(func(ctx context.Context, scratch string) (err error) {
		if stack.Main(thenStopServers(func() { err = run(ctx, scratch) })) != 0 {
			return errors.Join(err, errors.New("the servers were not stopped"))
		}
		return err
	})
}

type thenStopServers func()

func (work thenStopServers) Run() int {
	work()
	return 0
}

func run(ctx context.Context, scratch string) error {
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return fmt.Errorf("-only: %w", err)
	}
	results := &table{}
	for text := range strings.SplitSeq(*sizes, ",") {
		s, err := parseSize(text)
		if err != nil {
			return err
		}
		results.sizes = append(results.sizes, s)
	}
	if *write != "" {
		return results.sizes[0].simulate(*write)
	}
	failed := 0
	for i, s := range results.sizes {
		if err := withTester(ctx, scratch, func(h *tester) {
			t := newTrial(h, s, wanted, results)
			if i == 0 {
				t.withoutData()
			}
			t.batch()
			t.live()
			t.heavy()
		}); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			fmt.Fprintf(os.Stderr, "%v: %v\n", s, err)
			failed++
		}
	}
	results.print(os.Stdout)
	fmt.Printf("\nLeft out: other markets (-markets); train and study without -fit; the default signals, the optimiser, train and study on under %d days;\n"+
		"scoring over %d stock-days of a history. Elsewhere one signal votes among mlp and gbdt by %d days' ICs, and has mlp alone in serve.\n",
		longHistory, mostScored, icWindow)
	if failed > 0 {
		return fmt.Errorf("%d of the markets failed", failed)
	}
	return nil
}
