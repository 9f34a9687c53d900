// Package uplot embeds the chart library of the reports and the dashboard: uPlot 1.6.32, unchanged, under the licence beside it.
package uplot

import _ "embed" // for the two files

// Script defines the global uPlot.
//
//go:embed uPlot.iife.min.js
var Script string

// Style is its style sheet.
//
//go:embed uPlot.min.css
var Style string
