package pyenv

import (
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"
)

// RunLogged runs a command with its output going to log, which may be nil.
// A failure's error ends with the last line of output, where Python and pip put the reason.
func RunLogged(command *exec.Cmd, log io.Writer) error {
	var recent tail
	output := io.Writer(&recent)
	if log != nil {
		output = io.MultiWriter(&recent, log)
	}
	command.Stdout, command.Stderr = output, output
	command.WaitDelay = 5 * time.Second
	err := command.Run()
	if line := recent.lastLine(); err != nil && line != "" {
		return fmt.Errorf("%w: %s", err, line)
	}
	return err
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	const kept = 1024
	*t = append(*t, p...)
	*t = (*t)[max(0, len(*t)-kept):]
	return len(p), nil
}

func (t *tail) lastLine() string {
	text := strings.TrimSpace(string(*t))
	return strings.TrimSpace(text[strings.LastIndexByte(text, '\n')+1:])
}
