package store

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/store/tablefile"
)

const (
	// retiredFor is how long a replaced file stays readable for those who hold an older snapshot.
	retiredFor = 6 * time.Hour
	// stagedFor is how long work in progress is left alone before it is taken for a crash's remains.
	stagedFor = 7 * 24 * time.Hour
)

// storedName matches only names that the workspace gives, so that a user's own files are never swept away.
var storedName = regexp.MustCompile(`^(all|\d{4}-\d\d(-\d\d)?)\.[0-9a-f]{16}\.parquet$`)

func hashSuffix(content []byte) string { return fmt.Sprintf(".%016x.parquet", xxh3.Hash(content)) }

// spareBuffers saves growing a buffer to the size of a file for each of hundreds of them.
var spareBuffers = sync.Pool{New: func() any { return &bytes.Buffer{} }}

func encodeTable(content *bytes.Buffer, t *dataset.Table, note string) ([]byte, error) {
	content.Reset()
	writer, err := tablefile.NewParquet(content, t, note)
	if err != nil {
		return nil, err
	}
	err = errors.Join(writer.Write(t), writer.Close())
	return content.Bytes(), err
}

func readInto(buffer *bytes.Buffer, path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // only read
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	buffer.Reset()
	buffer.Grow(int(info.Size()) + bytes.MinRead)
	_, err = buffer.ReadFrom(file)
	return buffer.Bytes(), err
}

// readFile returns a stored file from the first of the given places that has it, if it is as it was stored.
func readFile(buffer *bytes.Buffer, name string, places []string) (content []byte, err error) {
	err = fs.ErrNotExist
	for i := 0; i < len(places) && errors.Is(err, fs.ErrNotExist); i++ {
		content, err = readInto(buffer, places[i])
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is missing; restore it from a backup", places[0])
	} else if err == nil && !strings.HasSuffix(name, hashSuffix(content)) {
		return nil, fmt.Errorf("%s has changed since it was stored; restore it from a backup", places[0])
	}
	return content, err
}

func readTable(schema *dataset.Schema, name string, places []string, only ...string) (*dataset.Table, string, error) {
	buffer := spareBuffers.Get().(*bytes.Buffer)
	defer spareBuffers.Put(buffer)
	content, err := readFile(buffer, name, places)
	if err != nil {
		return nil, "", err
	}
	t := dataset.NewTable(schema)
	note, err := tablefile.ReadStored(content, t, only...)
	if err != nil {
		return nil, "", fmt.Errorf("%s: %w", places[0], err)
	}
	if len(only) == 0 {
		t.PadTo(t.Len())
	}
	return t, note, nil
}

// storedPaths lists the files on disk that the workspace has named.
func (w *Workspace) storedPaths() []string {
	var names []string
	for _, pattern := range []string{datasetsDir + "/*/*.parquet", runsDir + "/*/*/*.parquet", targetsDir + "/*/*.parquet"} {
		matches, _ := fs.Glob(os.DirFS(w.dir), pattern)
		for _, name := range matches {
			if storedName.MatchString(path.Base(name)) {
				names = append(names, name)
			}
		}
	}
	return names
}

// writeDurably writes a new file in a folder and returns its path once it is on the disk.
func writeDurably(dir string, content []byte) (string, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	// Unlike os.CreateTemp this leaves the permissions to the umask, so that a desk's other accounts can read runs.
	name := filepath.Join(dir, rand.Text())
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return "", err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		_ = os.Remove(name)
		return "", err
	}
	return name, nil
}

func syncDir(dir string) error {
	file, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
