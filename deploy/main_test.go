//go:build integration

package deploy

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/internal/rig"
	"github.com/dailyalpha/dailyalpha/internal/stack"
)

func TestMain(m *testing.M) { os.Exit(stack.Main(m)) }

// output runs a command that must succeed.
func output(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	var complaints bytes.Buffer
	command.Stderr = &complaints
	text, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", command, err, text, &complaints)
	}
	return string(text)
}

// requireCommand fails unless the program has the command and each of its flags.
func requireCommand(t *testing.T, args ...string) {
	t.Helper()
	if help := output(t, exec.Command(rig.Binary(), append(args, "--help")...)); !strings.Contains(help, "Usage:\n  dailyalpha "+args[0]) {
		t.Errorf("%v is no command", args)
	}
}

// load writes a workspace's files, has the program check them as at a start, and returns the settings.
func load(t *testing.T, files map[string]string) config.Settings {
	t.Helper()
	dir := t.TempDir()
	write(dir, files)
	output(t, exec.Command(rig.Binary(), "models", "--dir", dir))
	return must.Get(config.Load(dir))
}

func write(dir string, files map[string]string) {
	for name, text := range files {
		must.Do(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
}

func read(path string) string { return string(must.Get(os.ReadFile(path))) }

func TestImagesEndAsAUserAndRunCommandsThatExist(t *testing.T) {
	for _, file := range []string{"Dockerfile", "Dockerfile.cuda"} {
		images := strings.Split(read(file), "\nFROM base AS ")[1:]
		if len(images) != 2 {
			t.Fatalf("%s has %d images, not an engine and a trainer", file, len(images))
		}
		for _, image := range images {
			if !strings.Contains(image, "\nUSER 10001:10001\n") {
				t.Errorf("%s runs as root:\n%s", file, image)
			}
			var command []string
			must.Do(yaml.Unmarshal([]byte(regexp.MustCompile(`(?m)^CMD (.*)`).FindStringSubmatch(image)[1]), &command))
			requireCommand(t, command...)
		}
		requireCommand(t, strings.Fields(regexp.MustCompile(`(?m)^RUN .* dailyalpha (setup.*)`).FindStringSubmatch(read(file))[1])...)
	}
}

func TestTheUnitIsSoundToSystemd(t *testing.T) {
	unit := read("systemd/dailyalpha.service")
	start := strings.Fields(regexp.MustCompile(`(?m)^ExecStart=(.*)`).FindStringSubmatch(unit)[1])
	requireCommand(t, start[1:]...)
	if _, err := exec.LookPath("systemd-analyze"); err != nil {
		t.Skip(err)
	}
	dir := t.TempDir()
	write(dir, map[string]string{"dailyalpha.service": strings.Replace(unit, start[0], rig.Binary(), 1)})
	// A mistyped key is only a warning.
	said, err := exec.Command("systemd-analyze", "verify", filepath.Join(dir, "dailyalpha.service")).CombinedOutput()
	if err != nil || bytes.Contains(said, []byte("dailyalpha.service")) {
		t.Errorf("%v\n%s", err, said)
	}
}
