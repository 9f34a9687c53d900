package harness

import (
	"runtime"
	"syscall"
	"time"
)

// Cost is in seconds.
type Cost struct{ Wall, CPU float64 }

// Plus is the cost of one thing after another.
func (c Cost) Plus(other Cost) Cost { return Cost{c.Wall + other.Wall, c.CPU + other.CPU} }

// Measure times some work in this process, after collecting the garbage of earlier work.
func Measure(work func() error) (Cost, error) {
	runtime.GC()
	started, before := time.Now(), CPUSeconds()
	err := work()
	return Cost{time.Since(started).Seconds(), CPUSeconds() - before}, err
}

// CPUSeconds is the processor time that this process has used.
func CPUSeconds() float64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for a wrong argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
}
