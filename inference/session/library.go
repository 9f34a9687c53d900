// Package session is the only user of the ONNX Runtime binding: it loads the library and runs float32 graphs.
package session

/*
#cgo CFLAGS: -std=c23
#cgo LDFLAGS: -ldl
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

// The layout of OrtApiBase, which is the same in every release.
typedef struct { const void *(*get_api)(unsigned version); const char *(*get_version)(); } api_base;

// open_library opens a library for good and returns its interfaces, or nullptr and the reason.
static const api_base *open_library(const char *path, char *reason, size_t size) {
	void *library = dlopen(path, RTLD_LAZY);
	const api_base *(*get_base)() = library ? dlsym(library, "OrtGetApiBase") : nullptr;
	if (get_base) return get_base();
	snprintf(reason, size, "%s", dlerror());
	return nullptr;
}

static const char *version_of(const api_base *base) { return base->get_version(); }
static const void *api_of(const api_base *base, unsigned version) { return base->get_api(version); }
*/
import "C"

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"unsafe"

	ort "github.com/yalue/onnxruntime_go"
)

// oldestMinor is the release, 1.x, whose C interface the binding asks for.
const oldestMinor = 31

// loaded is the process's library. The binding holds one, so it is never unloaded or replaced.
var loaded struct {
	sync.Mutex
	path, version string
	file          os.FileInfo
	api           unsafe.Pointer // its OrtApi
}

// LoadLibrary loads ONNX Runtime, with its logging and telemetry off, and returns its version.
// It may be called again with the same library.
func LoadLibrary(path string) (version string, err error) {
	loaded.Lock()
	defer loaded.Unlock()
	file, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if loaded.path != "" {
		if !os.SameFile(file, loaded.file) && path != loaded.path {
			return "", fmt.Errorf("cannot load %s, as this process already uses %s; restart it to change library", path, loaded.path)
		}
		return loaded.version, nil
	}
	if version, err = initialise(path); err != nil {
		return "", fmt.Errorf(`%s is not a usable ONNX Runtime library: %w; use the one that "dailyalpha setup" installs`, path, err)
	}
	loaded.path, loaded.version, loaded.file = path, version, file
	return version, nil
}

func initialise(path string) (string, error) {
	if err := os.Setenv("ORT_DISABLE_TELEMETRY", "1"); err != nil {
		return "", err
	}
	// Asked for an interface it lacks, an old library prints to stderr and gives no reason, so ask its version first.
	base, err := openLibrary(path)
	if err != nil {
		return "", err
	}
	version := C.GoString(C.version_of(base))
	var major, minor int
	if _, err := fmt.Sscanf(version, "%d.%d", &major, &minor); err != nil || major == 1 && minor < oldestMinor {
		return "", fmt.Errorf("its version is %s, but 1.%d or later is needed", version, oldestMinor)
	}
	loaded.api = C.api_of(base, oldestMinor)
	ort.SetSharedLibraryPath(path)
	if err := ort.InitializeEnvironment(ort.WithLogLevelFatal()); err != nil {
		return "", tidy(err)
	}
	return version, ort.DisableTelemetry()
}

func openLibrary(path string) (*C.api_base, error) {
	name := C.CString(path)
	defer C.free(unsafe.Pointer(name))
	var reason [512]C.char
	base := C.open_library(name, &reason[0], C.size_t(len(reason)))
	if base == nil {
		return nil, errors.New(C.GoString(&reason[0]))
	}
	return base, nil
}
