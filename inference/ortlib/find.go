// Package ortlib installs and finds the ONNX Runtime C library, which is loaded at run time.
package ortlib

import (
	"fmt"
	"os"
	"path/filepath"
)

// Variable is the environment variable that points at a user's own library.
const Variable = "DAILYALPHA_ORT_LIBRARY"

// Find returns the library's absolute path: setting if it is not empty, else Variable, else the one that Install
// put in the cache. A path that is given but wrong is an error, not a reason to look further.
// It runs at every start, so it checks the cached files' sizes and leaves their hashes to Install.
func Find(setting string, cuda bool) (string, error) {
	if setting != "" {
		return given(setting, "the library setting", cuda)
	}
	if path := os.Getenv(Variable); path != "" {
		return given(path, Variable, cuda)
	}
	b, dir, err := locate(cuda)
	if err != nil {
		return "", err
	}
	for _, f := range b.files {
		path := filepath.Join(dir, f.name)
		info, err := os.Stat(path)
		if err != nil {
			return "", fmt.Errorf("the %s is not installed in %s; run %q", description(cuda), dir, setupCommand(cuda))
		}
		if info.Size() != f.size {
			return "", fmt.Errorf("%s is damaged; run %q", path, setupCommand(cuda))
		}
	}
	return filepath.Join(dir, b.files[0].name), nil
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
