package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/service"
)

// mostListed keeps the report on thousands of files to a screen.
const mostListed = 10

// printReading says what an import understood and refused, whether or not it went through.
func printReading(cmd *cobra.Command, report *service.ImportReport) {
	for _, layout := range report.Layouts[:min(len(report.Layouts), mostListed)] {
		line := "read " + layout.First
		if layout.Sources > 1 {
			line += fmt.Sprintf(" and %d more", layout.Sources-1)
		}
		if layout.Vendor != "" {
			line += " in " + layout.Vendor + "'s layout"
		}
		if layout.Encoding != "" {
			line += " as " + layout.Encoding
		}
		say(cmd, "%s\n  columns: %s", line, strings.Join(layout.Columns, ", "))
		if len(layout.Ignored) > 0 {
			say(cmd, "  ignored: %.40q", layout.Ignored)
		}
	}
	if more := len(report.Layouts) - mostListed; more > 0 {
		say(cmd, "and files with %d other sets of columns", more)
	}
	for _, note := range report.Notes {
		if note.Count > 1 {
			note.First += fmt.Sprintf(" (%d times)", note.Count)
		}
		say(cmd, "warning: %s", note.First)
	}
	for _, reason := range slices.Sorted(maps.Keys(report.Refused)) {
		say(cmd, "refused %d: %s", report.Refused[reason], reason)
	}
	for _, example := range report.Examples {
		say(cmd, "  %s", example)
	}
	if len(report.Failures) > 1 {
		say(cmd, "refused %d whole files", len(report.Failures))
		for _, failure := range report.Failures[:min(len(report.Failures), mostListed)] {
			say(cmd, "  %v", failure)
		}
	}
}

func printOutcome(cmd *cobra.Command, schema *dataset.Schema, report *service.ImportReport, dryRun bool) {
	verb, span, outcome := "took", "", "the workspace had them all"
	if report.First != 0 {
		span = fmt.Sprintf(" from %s to %s", report.First, report.Last)
	}
	if dryRun {
		verb, outcome = "would take", "nothing was stored"
	} else if report.Changed {
		outcome = fmt.Sprintf("%d new", report.New)
		if repeated := report.Accepted - report.New; repeated > 0 {
			outcome += fmt.Sprintf(", %d with a key seen before", repeated)
		}
	}
	say(cmd, "%s: %s %d records%s; %s", schema.Name, verb, report.Accepted, span, outcome)
}
