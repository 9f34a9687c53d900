package monitor

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/dailyalpha/dailyalpha/service"
)

// targets names, in one problem, the accounts of a signal whose newest targets are blocked or could not be made.
func (j judge) targets(signal string) (found problems) {
	troubles, accounts := j.state.Troubles, j.settings.Targets.Accounts
	ofAll := cmp.Or(troubles[service.Stage{Name: service.Targeting}], troubles[service.Stage{Name: service.Awaiting}])
	var names, details []string
	for _, name := range slices.Sorted(maps.Keys(accounts)) {
		if detail := cmp.Or(troubles[service.Stage{Name: service.Targeting, Of: name}], ofAll); detail != "" && accounts[name].Signal == signal {
			names, details = append(names, name), append(details, name+": "+detail)
		}
	}
	found.addIf(names != nil, Problem{Code: TargetsBlocked, Subject: strings.Join(names, ", "), Detail: strings.Join(details, "\n")})
	return found
}
