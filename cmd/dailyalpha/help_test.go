package main

import (
	"slices"
	"strings"
	"testing"
)

func TestEveryCommandsHelpHasAnExampleWhoseFlagsExist(t *testing.T) {
	for _, cmd := range withSubcommands(newRoot()) {
		_, examples, _ := strings.Cut(cmd.UsageString(), "\nExamples:\n")
		if !strings.Contains(cmd.Example, cmd.Name()) || !strings.HasPrefix(examples, cmd.Example) {
			t.Errorf("%s --help shows no example of it", cmd.CommandPath())
		}
		for example := range strings.Lines(cmd.Example) {
			words := strings.Fields(example)
			if len(words) == 0 || words[0] != "dailyalpha" {
				continue
			}
			if pipe := slices.Index(words, "|"); pipe >= 0 {
				words = words[:pipe]
			}
			shown, args, err := newRoot().Find(words[1:])
			if err == nil {
				err = shown.ParseFlags(args)
			}
			if err != nil {
				t.Errorf("%s: %v", strings.TrimSpace(example), err)
			}
		}
	}
}
