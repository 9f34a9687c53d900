package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dailyalpha/dailyalpha/research/report"
)

// reportFlags are a research command's --json and --report.
type reportFlags struct {
	json bool
	page pageFlag
}

func (f *reportFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.json, "json", false, "print one JSON object in place of the tables")
	cmd.Flags().Var(&f.page, "report", "also write a report with charts to this .html file, which opens offline")
}

// show prints the tables, or with --json the result, and writes the page if one is asked for.
func (f *reportFlags) show(cmd *cobra.Command, described report.Report, result any) (err error) {
	if f.json {
		err = report.WriteJSON(cmd.OutOrStdout(), result)
	} else {
		err = described.WriteText(cmd.OutOrStdout())
	}
	if err != nil || f.page == "" {
		return err
	}
	if err = described.Save(string(f.page)); err == nil && !f.json {
		say(cmd, "\nwrote %s", f.page)
	}
	return err
}

// pageFlag is checked when it is given, so that no long run ends at a mistyped folder or overwrites its own input.
type pageFlag string

func (f *pageFlag) String() string { return string(*f) }
func (f *pageFlag) Type() string   { return "FILE" }

func (f *pageFlag) Set(path string) error {
	if extension := strings.ToLower(filepath.Ext(path)); extension != ".html" && extension != ".htm" {
		return errors.New("the name must end in .html")
	}
	if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
		return fmt.Errorf("there is no folder %s", filepath.Dir(path))
	}
	*f = pageFlag(path)
	return nil
}
