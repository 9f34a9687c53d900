package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/dailyalpha/dailyalpha/internal/must"
)

// tester is as much of a test as rig and stack need.
type tester struct {
	testing.TB
	ctx      context.Context
	scratch  string
	cleanups []func()
}

// withTester runs work and then its cleanups. It returns the failure that ended it, if any.
func withTester(ctx context.Context, scratch string, work func(*tester)) (err error) {
	h := &tester{ctx: ctx, scratch: scratch}
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("%v", failure)
		}
		for _, cleanup := range slices.Backward(h.cleanups) {
			cleanup()
		}
	}()
	work(h)
	return nil
}

func (h *tester) Helper()                           {}
func (h *tester) Cleanup(cleanup func())            { h.cleanups = append(h.cleanups, cleanup) }
func (h *tester) Fatal(args ...any)                 { panic(fmt.Sprint(args...)) }
func (h *tester) Fatalf(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }

func (h *tester) TempDir() string {
	dir := must.Get(os.MkdirTemp(h.scratch, ""))
	h.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}
