package config

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/market/target"
)

// Targets says which target holdings are published with each final. Without accounts there are none.
type Targets struct {
	// Accounts are keyed by their names in the holdings dataset.
	Accounts map[string]Account `yaml:"accounts"`
	Topic    string             `yaml:"topic"`
}

// Account is what one account follows.
type Account struct {
	Signal   string `yaml:"signal"`
	Strategy string `yaml:"strategy"`
	Index    string `yaml:"index"` // in place of the strategy's own
	// Allow has the reasons that do not block its targets.
	Allow []string `yaml:"allow"`
}

// DefaultTargets returns the settings that hold without a file.
func DefaultTargets() Targets { return Targets{Topic: "alpha.targets"} }

// An account names a folder, but is the broker's to choose. Its length is checked apart, as {0,39} is slow to compile.
var accountName = regexp.MustCompile(`^[\pL\pN][\pL\pN_-]*$`)

func (t Targets) validate() error {
	allowable := []string{string(target.StaleHoldings), string(target.StarterModels), string(target.Degraded)}
	for _, reason := range run.Reasons {
		allowable = append(allowable, string(reason))
	}
	problems := []error{topic("targets.topic", t.Topic)}
	for _, name := range slices.Sorted(maps.Keys(t.Accounts)) {
		if !accountName.MatchString(name) || utf8.RuneCountInString(name) > 40 {
			return fmt.Errorf("targets.accounts has %.60q; an account's name is up to 40 letters, digits, _ or -", name)
		}
		problems = append(problems, listOf("targets.accounts."+name+".allow", t.Accounts[name].Allow, allowable...))
	}
	return cmp.Or(problems...)
}

// fit returns the first way in which the targets do not fit the other settings.
func (t Targets) fit(s Settings) error {
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(t.Accounts)) {
		path, account := "targets.accounts."+name, t.Accounts[name]
		problems = append(problems,
			oneOf(path+".signal", account.Signal, slices.Sorted(maps.Keys(s.Signals))...),
			oneOf(path+".strategy", account.Strategy, slices.Sorted(maps.Keys(s.Portfolio.Strategies))...))
	}
	taken := t.Topic == s.Kafka.ScoresTopic || t.Topic == s.Kafka.RejectsTopic || t.Topic == FinalsTopic(s.Kafka.ScoresTopic)
	if len(t.Accounts) > 0 && taken {
		problems = append(problems, fmt.Errorf("targets.topic is %s, which has another use; give the targets a topic of their own", t.Topic))
	}
	return cmp.Or(problems...)
}
