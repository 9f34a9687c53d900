package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/dailyalpha/dailyalpha/market/target"
)

// printTargets says in one line what an account is to do, and in one more each thing that a desk should know of that.
func printTargets(cmd *cobra.Command, p target.Publication) {
	line := fmt.Sprintf("%s targets of %s for %s: %s", p.Date, p.Account, p.TradeDate, p.Status)
	if buys, sells, flagged := p.Counts(); p.Status != target.Blocked {
		line += fmt.Sprintf(", %d to buy, %d to sell, %d flagged", buys, sells, flagged)
	}
	if p.Replaces != "" {
		line += ", in place of " + p.Replaces
	}
	say(cmd, "%s", line)
	for _, o := range p.Blocked {
		say(cmd, "  blocked, %s", o)
	}
	for _, o := range p.Allowed {
		say(cmd, "  allowed, %s", o)
	}
	for _, r := range p.Relaxed {
		say(cmd, "  relaxed, %s: from %.4g to %.4g", r.Limit, r.From, r.To)
	}
	for _, caveat := range p.Caveats {
		say(cmd, "  %s", caveat)
	}
}
