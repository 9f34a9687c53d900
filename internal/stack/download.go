package stack

import (
	"archive/tar"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"
)

const (
	kafkaVersion = "4.4.0"
	copyGoal     = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy-dependencies"
	kafkaPOM     = `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>dailyalpha</groupId><artifactId>stack</artifactId><version>1</version>
  <dependencies>
    <dependency><groupId>org.apache.kafka</groupId><artifactId>kafka_2.13</artifactId><version>` + kafkaVersion + `</version></dependency>
    <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-simple</artifactId><version>1.7.36</version></dependency>
  </dependencies>
</project>`

	// ClickHouse's own package of libchdb, which is ClickHouse as a library.
	chdbPackage = "@chdb/lib-linux-x64-gnu"
	chdbVersion = "26.7.3-stable.1"
	chdbFile    = "libchdb.so"
	chdbSHA256  = "36ad4e999882821ef13cf2d0f52c93f48e6ee1b4498b35a201c23ce4b8d15bf5"
)

// Fetch downloads both servers into the user's cache, which their first start would otherwise do.
func Fetch() error {
	var fetches errgroup.Group
	for _, fetch := range []func() (string, error){kafkaClassPath, clickHouseLibrary} {
		fetches.Go(func() error {
			_, err := fetch()
			return err
		})
	}
	return fetches.Wait()
}

// kafkaClassPath fetches Kafka through Maven, which respects the user's mirror.
func kafkaClassPath() (string, error) {
	dir, err := cached("kafka-"+kafkaVersion, func(dir string) error {
		if err := writeFiles(dir, map[string]string{"pom.xml": kafkaPOM}); err != nil {
			return err
		}
		return runTool(dir, "mvn", "--batch-mode", "--quiet", "--strict-checksums", copyGoal,
			"-DoutputDirectory=libs", "-DincludeScope=runtime")
	})
	return filepath.Join(dir, "libs", "*"), err
}

func clickHouseLibrary() (string, error) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		return "", errors.New("the stack's ClickHouse is built for Linux on x86-64; run it there, or in a container")
	}
	dir, err := cached("chdb-"+chdbVersion, func(dir string) error {
		if err := runTool(dir, "npm", "pack", "--silent", chdbPackage+"@"+chdbVersion); err != nil {
			return err
		}
		name := strings.NewReplacer("@", "", "/", "-").Replace(chdbPackage)
		archive := filepath.Join(dir, name+"-"+chdbVersion+".tgz")
		return errors.Join(unpackLibrary(archive, filepath.Join(dir, chdbFile)), os.Remove(archive))
	})
	return filepath.Join(dir, chdbFile), err
}

// cached returns a folder in the user's cache, which fill makes once. It appears whole or not at all.
func cached(name string, fill func(dir string) error) (dir string, err error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir = filepath.Join(cache, "dailyalpha", name)
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return "", err
	}
	lock := flock.New(dir + ".lock") // go test runs packages side by side
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	fmt.Fprintf(os.Stderr, "stack: fetching %s into %s\n", name, dir)
	partial := dir + ".partial"
	if err := errors.Join(os.RemoveAll(partial), os.Mkdir(partial, 0o755)); err != nil {
		return "", err
	}
	if err := fill(partial); err != nil {
		return "", errors.Join(fmt.Errorf("fetching %s: %w", name, err), os.RemoveAll(partial))
	}
	return dir, os.Rename(partial, dir)
}

func unpackLibrary(archive, library string) (err error) {
	packed, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, packed.Close()) }()
	plain, err := gzip.NewReader(packed)
	if err != nil {
		return err
	}
	entries := tar.NewReader(plain)
	for name := ""; name != "package/"+chdbFile; {
		entry, err := entries.Next()
		if err != nil {
			return fmt.Errorf("looking for %s in %s: %w", chdbFile, archive, err)
		}
		name = entry.Name
	}
	file, err := os.Create(library)
	if err != nil {
		return err
	}
	hash := sha256.New()
	_, err = io.Copy(io.MultiWriter(file, hash), entries)
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	if sum := hex.EncodeToString(hash.Sum(nil)); sum != chdbSHA256 {
		return fmt.Errorf("%s has SHA-256 %s, not %s; check npm's registry setting", chdbFile, sum, chdbSHA256)
	}
	return nil
}

func findTool(name string) (string, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("%s is not on PATH; install %s", name, map[string]string{
			"java": "Java 25 or later, which runs Kafka",
			"mvn":  "Maven, which fetches Kafka (Debian: maven)",
			"npm":  "npm, which fetches ClickHouse (Debian: npm)",
		}[name])
	}
	return path, nil
}

func runTool(dir, name string, args ...string) error {
	path, err := findTool(name)
	if err != nil {
		return err
	}
	command := exec.Command(path, args...)
	command.Dir = dir
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", name, err, tail(output))
	}
	return nil
}

func tail(output []byte) []byte { return output[max(0, len(output)-3000):] }
