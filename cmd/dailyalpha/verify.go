package main

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dailyalpha/dailyalpha/service"
)

func init() { register((*app).verifyCommand) }

func (a *app) verifyCommand() *cobra.Command {
	var span dates
	var verify service.Verify
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Recompute published finals and explain any difference",
		Long: "Recompute published finals, by default the latest day's, from the workspace as it is now.\n" +
			"It publishes nothing, and fails if any of them differs.",
		Example: "  dailyalpha verify\n  dailyalpha verify --from 2020-12-01 --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if verify.Setup, err = a.setup(); err != nil {
				return err
			}
			checked, differing := 0, 0
			verify.From, verify.To = span.from, span.to
			bar := a.newDayProgress("verifying days", span.to)
			defer bar.clear()
			verify.Checked = func(v service.Verdict) {
				if checked++; !v.Same {
					differing++
				}
				bar.clear()
				printVerdict(cmd, v, asJSON)
				bar.reached(v.Date)
			}
			if err = verify.Run(cmd.Context()); err == nil && differing > 0 {
				err = fmt.Errorf(`%d of %d finals differ; "dailyalpha score" with their dates publishes them anew`, differing, checked)
			}
			return err
		},
	}
	span.addTo(cmd)
	cmd.Flags().StringSliceVar(&verify.Signals, "signal", nil, "a signal to check (default: all)")
	cmd.Flags().BoolVar(&verify.AsPublished, "as-published", false, "check what a desk had at the next open, and not the latest")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON object a line")
	return cmd
}

func printVerdict(cmd *cobra.Command, v service.Verdict, asJSON bool) {
	switch {
	case asJSON:
		line, _ := json.Marshal(v) // its numbers are finite
		say(cmd, "%s", line)
	case v.Same:
		say(cmd, "%s %s: the same, bit for bit", v.Date, v.Signal)
	default:
		say(cmd, "%s %s: %d scores differ, by at most %.3g; %d stocks added, %d removed\n  %s",
			v.Date, v.Signal, v.Changed, v.LargestChange, v.Added, v.Removed, strings.Join(v.Causes, "\n  "))
	}
}
