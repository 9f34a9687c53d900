package stack

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

func emptyCache(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
}

func TestStopSparesAProcessThatHasTakenTheServersID(t *testing.T) {
	bystander := exec.Command("sleep", "600")
	must(t, bystander.Start())
	server := &process{dir: t.TempDir(), addresses: []string{"127.0.0.1:0"}}
	must(t, writeFiles(server.dir, map[string]string{"pid": strconv.Itoa(bystander.Process.Pid)}))

	err := server.stop()
	must(t, errors.Join(err, bystander.Process.Signal(syscall.SIGALRM)))
	if err := bystander.Wait(); err == nil || bystander.ProcessState.Sys().(syscall.WaitStatus).Signal() != syscall.SIGALRM {
		t.Fatalf("the bystander was ended by something else: %v", err)
	}
}

func TestPortInUseIsReportedBeforeAnythingStarts(t *testing.T) {
	taken := listen(t, "127.0.0.1:0")
	defer func() { must(t, taken.Close()) }()
	server, command := &process{dir: t.TempDir(), addresses: []string{taken.Addr().String()}}, exec.Command("true")
	if err := server.start(command, nil); err == nil || !strings.Contains(err.Error(), taken.Addr().String()) || command.Process != nil {
		t.Fatalf("got %v", err)
	}
}

func TestMissingToolIsNamedAndLeavesNothingInTheCache(t *testing.T) {
	emptyCache(t)
	t.Setenv("PATH", t.TempDir())
	for range 2 {
		if _, err := kafkaClassPath(); err == nil || !strings.Contains(err.Error(), "install Maven") {
			t.Fatalf("got %v", err)
		}
	}
	k, err := planKafka(t.TempDir(), KafkaOptions{})
	must(t, err)
	if err := k.start(); err == nil || !strings.Contains(err.Error(), "install Java 25") {
		t.Fatalf("got %v", err)
	}
}

func TestLibraryWithAnotherHashIsRefused(t *testing.T) {
	var archive bytes.Buffer
	packed := gzip.NewWriter(&archive)
	entries := tar.NewWriter(packed)
	must(t, errors.Join(entries.WriteHeader(&tar.Header{Name: "package/" + chdbFile}), entries.Close(), packed.Close()))
	path := filepath.Join(t.TempDir(), "package.tgz")
	must(t, os.WriteFile(path, archive.Bytes(), 0o600))
	if err := unpackLibrary(path, path+".so"); err == nil || !strings.Contains(err.Error(), chdbSHA256) {
		t.Fatalf("got %v", err)
	}
}
