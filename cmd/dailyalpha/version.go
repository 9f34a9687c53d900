package main

import (
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/dailyalpha/dailyalpha/inference/ortlib"
	"github.com/dailyalpha/dailyalpha/store"
)

// version is set by the linker for an archive or an image. Other builds have the one that Go stamps.
var version string

func init() { register((*app).versionCommand) }

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:              "version",
		Short:            "Print the version, and those of ONNX Runtime and the workspace's format",
		Example:          "  dailyalpha version",
		Args:             cobra.NoArgs,
		PersistentPreRun: withoutSettings,
		Run: func(cmd *cobra.Command, _ []string) {
			if build, found := debug.ReadBuildInfo(); found && version == "" {
				version = build.Main.Version
			}
			say(cmd, "dailyalpha %s, %s, %s/%s", version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
			say(cmd, "pinned ONNX Runtime %s, workspace format %d", ortlib.Version, store.Format)
		},
	}
}
