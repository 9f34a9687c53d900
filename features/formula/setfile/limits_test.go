package setfile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dailyalpha/dailyalpha/internal/must"
)

func TestAliasesCannotMultiplyAFilePastItsLimit(t *testing.T) {
	text := "sets:\n  first: &all\n    features:\n"
	for i := range 50 {
		text += fmt.Sprintf("      f%d: $close%s\n", i, strings.Repeat(" ", 2000)+"+ 1")
	}
	if sets := must.Get(parse(text + "  second: *all\n")); len(sets[1].Features) != 50 {
		t.Errorf("an alias gave %+v", sets[1])
	}
	_, err := parse(text + "  second: *all\n  third: *all\n")
	must.Fail(t, err, "f.yaml: ", "aliases", "limit of 262144")
}

func TestASpacePastedFromAPageIsNamed(t *testing.T) {
	_, err := parse(sound + "    let:\n      b:\u00a0$open\n")
	must.Fail(t, err, "f.yaml:6:", "line 6 has a no-break space")
}
