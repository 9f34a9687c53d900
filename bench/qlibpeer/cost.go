package qlibpeer

import (
	"errors"
	"syscall"
	"time"
)

// Cost is in seconds.
type Cost struct{ Wall, CPU float64 }

func cpuSeconds() (float64, error) {
	var usage syscall.Rusage
	err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds(), err
}

// Measure times some work in this process.
func Measure(work func() error) (Cost, error) {
	before, beforeErr := cpuSeconds()
	started := time.Now()
	err := work()
	wall := time.Since(started).Seconds()
	after, afterErr := cpuSeconds()
	return Cost{wall, after - before}, errors.Join(err, beforeErr, afterErr)
}
