// Package starter embeds the bundles that score until a workspace has its own.
package starter

import "embed"

// FS holds the bundles as <model>/<first date>/. Plain files at its root, such as this one, are not bundles:
// the pattern is wide so that adding a model needs no change here.
//
//go:embed *
var FS embed.FS
