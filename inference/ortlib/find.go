// Package ortlib installs and finds the ONNX Runtime C library, which is loaded at run time.
package ortlib

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Variable is the environment variable that points at a user's own library.
const Variable = "DAILYALPHA_ORT_LIBRARY"

var (
	executable = os.Executable
	errDamaged = errors.New("is damaged")
)

// Find returns the library's absolute path: setting if it is not empty, else Variable, else the pinned one beside the
// binary, else the one that Install put in the cache. A path that is given but wrong is an error, not a reason to look
// further. It runs at every start, so it checks the pinned files' sizes and leaves their hashes to Install.
func Find(setting string, cuda bool) (string, error) {
	if setting != "" {
		return given(setting, "the library setting", cuda)
	}
	if path := os.Getenv(Variable); path != "" {
		return given(path, Variable, cuda)
	}
	b, err := pinned(cuda)
	if err != nil {
		return "", err
	}
	if dir, shipped := b.besideBinary(); shipped {
		return b.libraryIn(dir), nil
	}
	dir, err := b.cacheDir()
	if err != nil {
		return "", err
	}
	if err := b.checkSizes(dir); errors.Is(err, errDamaged) {
		return "", fmt.Errorf("%w; run %q", err, setupCommand(cuda))
	} else if err != nil {
		return "", fmt.Errorf("the %s is not installed in %s; run %q", description(cuda), dir, setupCommand(cuda))
	}
	return b.libraryIn(dir), nil
}

// besideBinary returns the folder of the binary itself, not of a link to it, and whether this build lies there.
// The CPU's and CUDA's libraries have one name, and their sizes tell them apart.
func (b build) besideBinary() (dir string, shipped bool) {
	path, err := executable()
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	return filepath.Dir(path), err == nil && b.checkSizes(filepath.Dir(path)) == nil
}

func (b build) checkSizes(dir string) error {
	for _, f := range b.files {
		path := filepath.Join(dir, f.name)
		info, err := os.Stat(path)
		if err != nil {
			return err
		}
		if info.Size() != f.size {
			return fmt.Errorf("%s %w", path, errDamaged)
		}
	}
	return nil
}

func given(path, source string, cuda bool) (string, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "", fmt.Errorf("there is no ONNX Runtime library at %s; correct %s, or remove it and run %q",
			path, source, setupCommand(cuda))
	}
	return filepath.Abs(path)
}

func description(cuda bool) string {
	if cuda {
		return "ONNX Runtime library for CUDA"
	}
	return "ONNX Runtime library"
}

func setupCommand(cuda bool) string {
	if cuda {
		return "dailyalpha setup --cuda"
	}
	return "dailyalpha setup"
}
