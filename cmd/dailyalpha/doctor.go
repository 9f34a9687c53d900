package main

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/dailyalpha/dailyalpha/doctor"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/service"
)

func init() { register((*app).doctorCommand) }

func (a *app) doctorCommand() *cobra.Command {
	var checks doctor.Doctor
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the installation, the servers, the data and the models",
		Long: "Check the settings, ONNX Runtime and its provider, the trainer, Kafka, ClickHouse, the history and the models,\n" +
			"and say what to do about each fault. It writes nothing, and exits with 1 after a failure.",
		Example: "  dailyalpha doctor\n  dailyalpha doctor --kafka --json",
		Args:    cobra.NoArgs,
		// Settings that cannot be read are a finding like any other.
		PersistentPreRun: func(*cobra.Command, []string) {},
		RunE: func(cmd *cobra.Command, args []string) error {
			findings := a.examine(cmd, args, checks)
			if err := cmd.Context().Err(); err != nil {
				return err
			}
			return reportFindings(cmd, findings, asJSON)
		},
	}
	cmd.Flags().BoolVar(&checks.Kafka, "kafka", false, "check Kafka even if it is not among the sinks, as before serve")
	cmd.Flags().BoolVar(&checks.ClickHouse, "clickhouse", false, "check ClickHouse even if it is not among the sinks")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (a *app) examine(cmd *cobra.Command, args []string, checks doctor.Doctor) []doctor.Finding {
	settings := doctor.Finding{Check: "settings", Status: doctor.OK, Detail: "they are sound"}
	if err := cmd.Root().PersistentPreRunE(cmd, args); err != nil {
		settings.Status, settings.Detail, settings.Advice = doctor.Failure, err.Error(), "mend that, and run doctor again for the other checks"
		return []doctor.Finding{settings}
	}
	bar := newProgress("reading the history")
	defer bar.clear()
	checks.Setup = service.Setup{Workspace: a.workspace, Settings: a.settings, SetNamed: a.sets.Named}
	checks.Today, checks.Progress = market.DateOf(time.Now()), bar.report
	return append([]doctor.Finding{settings}, checks.Run(cmd.Context())...)
}

func reportFindings(cmd *cobra.Command, findings []doctor.Finding, asJSON bool) error {
	counts := map[doctor.Status]int{}
	for _, f := range findings {
		counts[f.Status]++
	}
	if asJSON {
		report := map[string]any{"failures": counts[doctor.Failure], "warnings": counts[doctor.Warning], "findings": findings}
		if err := json.NewEncoder(cmd.OutOrStdout()).Encode(report); err != nil {
			return err
		}
	} else {
		for _, f := range findings {
			if say(cmd, "%-8s %-10s %s", f.Status, f.Check, f.Detail); f.Advice != "" {
				say(cmd, "%19s -> %s", "", f.Advice)
			}
		}
	}
	if failures := counts[doctor.Failure]; failures > 0 {
		return fmt.Errorf("%d of %d checks failed", failures, len(findings))
	}
	return nil
}
