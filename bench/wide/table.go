package main

import (
	"fmt"
	"io"
	"slices"
	"text/tabwriter"
	"time"
)

// cost is what a job took on one market. What could not be measured is zero.
type cost struct {
	input     int // what its work should be in proportion to
	wall, cpu time.Duration
	megabytes float64
	bars      int // of minutes, that it ingested
}

func (c cost) since(before cost) cost {
	c.wall, c.cpu = c.wall-before.wall, c.cpu-before.cpu
	return c
}

func (c cost) String() string {
	if c.megabytes == 0 && c.cpu > 0 {
		return fmt.Sprintf("%.1f %6.1f    ms", c.wall.Seconds()*1000, c.cpu.Seconds()*1000)
	} else if c.megabytes == 0 {
		return fmt.Sprintf("%.1f      -    ms", c.wall.Seconds()*1000)
	}
	return fmt.Sprintf("%5.2f %6.2f %5.0f", c.wall.Seconds(), c.cpu.Seconds(), c.megabytes)
}

// table has each job's cost on each market.
type table struct {
	sizes []size
	jobs  []string
	costs map[string]map[size]cost
}

func (t *table) add(job string, s size, c cost) {
	if t.costs == nil {
		t.costs = map[string]map[size]cost{}
	}
	if !slices.Contains(t.jobs, job) {
		t.jobs, t.costs[job] = append(t.jobs, job), map[size]cost{}
	}
	t.costs[job][s] = c
}

func (t *table) print(w io.Writer) {
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.AlignRight)
	row := func(name string, cell func(size) string) {
		_, _ = fmt.Fprintf(out, "%-32s\t", name)
		for _, s := range t.sizes {
			_, _ = fmt.Fprint(out, cell(s), "\t")
		}
		_, _ = fmt.Fprintln(out)
	}
	row("stocks x days", size.String)
	row("days in the scored range", func(s size) string { return fmt.Sprint(s.scoredDays()) })
	row("", func(size) string { return "s  CPU s    MB" })
	for _, job := range t.jobs {
		measured := func(format func(cost) string) func(size) string {
			return func(s size) string {
				if c, found := t.costs[job][s]; found {
					return format(c)
				}
				return "-"
			}
		}
		row(job, measured(cost.String))
		if slices.ContainsFunc(t.sizes, func(s size) bool { return t.costs[job][s].bars > 0 }) {
			row("  minute bars a second", measured(func(c cost) string { return fmt.Sprintf("%.0f", float64(c.bars)/c.wall.Seconds()) }))
		}
	}
	_ = out.Flush()
	steep := t.steep()
	_, _ = fmt.Fprintf(w, "\n%d costs grow over %.1f times as fast as their input.\n", len(steep), tolerance)
	for _, line := range steep {
		_, _ = fmt.Fprintln(w, " ", line)
	}
}

// A cost is steep if it passes its proportion by the tolerance, and by enough to matter.
const (
	tolerance     = 1.5
	littleTime    = 0.1 // seconds
	littleMemory  = 100 // megabytes
	littleRequest = 0.01
)

// steep compares each market with those that are smaller in stocks or in days alone.
func (t *table) steep() (lines []string) {
	for _, job := range t.jobs {
		for _, from := range t.sizes {
			for _, to := range t.sizes {
				small, large := t.costs[job][from], t.costs[job][to]
				grows := from.stocks == to.stocks && from.days < to.days || from.days == to.days && from.stocks < to.stocks
				if !grows || small.input == 0 || large.input == 0 {
					continue
				}
				input := max(1, float64(large.input)/float64(small.input))
				compare := func(what string, before, after, little float64) {
					if before > 0 && after > tolerance*input*before+little {
						lines = append(lines, fmt.Sprintf("%s, %v to %v: %.1f× the %s for %.1f× the input", job, from, to, after/before, what, input))
					}
				}
				if small.megabytes == 0 {
					compare("time", small.wall.Seconds(), large.wall.Seconds(), littleRequest)
				} else {
					compare("CPU time", small.cpu.Seconds(), large.cpu.Seconds(), littleTime)
					compare("memory", small.megabytes, large.megabytes, littleMemory)
				}
			}
		}
	}
	return lines
}
