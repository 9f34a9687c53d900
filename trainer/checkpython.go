package trainer

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"time"
)

var packageName = regexp.MustCompile(`(?m)^[A-Za-z][\w.-]*`)

// listLacking prints those of its arguments that are not installed. Importing them would take many seconds.
const listLacking = `import sys, importlib.metadata as m
assert sys.version_info >= tuple(map(int, "` + oldestPython + `".split(".")))
names = dict.fromkeys(name.removesuffix("-cpu") for name in sys.argv[1:])  # either build will do
print(*(name for name in names if not [*m.distributions(name=name), *m.distributions(name=name + "-cpu")]), sep=", ")`

// CheckPython returns the interpreter to train with, if it runs and has the trainer's packages. It writes nothing.
func CheckPython(ctx context.Context) (python string, err error) {
	if python, err = Python(); err != nil {
		return "", err
	}
	command := exec.CommandContext(ctx, python, append([]string{"-B", "-P", "-c", listLacking}, packageName.FindAllString(string(requirements), -1)...)...)
	command.WaitDelay = time.Second
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s does not run as Python %s or later (%w); correct or unset %s, and run %q",
			python, oldestPython, cmp.Or(ctx.Err(), err), pythonVariable, setupCommand)
	}
	if lacking := strings.TrimSpace(string(output)); lacking != "" {
		return "", fmt.Errorf("%s lacks %s; install them, or unset %s and run %q", python, lacking, pythonVariable, setupCommand)
	}
	return python, nil
}
