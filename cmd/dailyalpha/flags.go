package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/dailyalpha/dailyalpha/market"
)

// dateFlag is a date on the command line; it stays zero if it is not given.
type dateFlag struct{ date *market.Date }

func (f dateFlag) Set(text string) error { return f.date.UnmarshalText([]byte(text)) }
func (f dateFlag) Type() string          { return "DATE" }

func (f dateFlag) String() string {
	if *f.date == 0 {
		return ""
	}
	return f.date.String()
}

// dates is a command's --from and --to.
type dates struct{ from, to market.Date }

func (d *dates) addTo(cmd *cobra.Command) {
	cmd.Flags().Var(dateFlag{&d.from}, "from", "the first date, as 2020-01-02")
	cmd.Flags().Var(dateFlag{&d.to}, "to", "the last date")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if d.to != 0 && d.from > d.to {
			return fmt.Errorf("--from %s is after --to %s", d.from, d.to)
		}
		return nil
	}
}
