package main

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"github.com/dailyalpha/dailyalpha/config"
)

const listenVariable = "DAILYALPHA_LISTEN"

// listenFlag adds --listen to a command, and returns what gives the monitor's settings once that has been parsed.
func (a *app) listenFlag(cmd *cobra.Command) func() (config.Monitor, error) {
	listen := cmd.Flags().String("listen", "",
		"host:port of the dashboard and metrics, in place of $"+listenVariable+" and monitor.listen ("+config.DefaultMonitor().Listen+")")
	return func() (config.Monitor, error) {
		settings := a.settings.Monitor
		settings.Listen = cmp.Or(*listen, os.Getenv(listenVariable), settings.Listen)
		return settings, settings.CheckListen()
	}
}
