package ortlib

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// Version is the pinned release of ONNX Runtime.
const Version = "1.31.1"

// build is one of Microsoft's wheels. The files in it are hashed rather than the wheel, which differs by Python version.
type build struct {
	name     string // of its folder in the cache
	project  string
	platform string // the wheel's tag
	files    []file // the library first
}

type file struct {
	name   string // under onnxruntime/capi/ in the wheel
	size   int64
	sha256 string
}

const linuxLibrary = "libonnxruntime.so." + Version

var builds = []build{
	{"linux-amd64", "onnxruntime", "manylinux_2_28_x86_64", []file{
		{linuxLibrary, 29352200, "fc44112fbe06d7d689c57e11d3862031f64711007e4ee020f8eed5185fd2c1d3"},
	}},
	{"linux-arm64", "onnxruntime", "manylinux_2_28_aarch64", []file{
		{linuxLibrary, 25265040, "8aa3b76b28c778a2b1dd660d34161adb1d508c9ccd04ff9dc80e26eca5df8467"},
	}},
	{"darwin-arm64", "onnxruntime", "macosx_14_0_arm64", []file{
		{"libonnxruntime." + Version + ".dylib", 33037336, "d586cbe89effc085a09d3341b3cfbd5c322517f9d397aeb20814af21433f2b36"},
	}},
	{"linux-amd64-cuda", "onnxruntime-gpu", "manylinux_2_28_x86_64", []file{
		{linuxLibrary, 29421832, "5104254339ecadae808da771bd0b63b240f0dbd466514234905e54372435c303"},
		{"libonnxruntime_providers_shared.so", 14632, "086ec1d5388f64153d9c63470d126693db9a182c8ce236d3a1119068471b8a0d"},
		{"libonnxruntime_providers_cuda.so", 284014752, "8387867e857499e045caff5d13ac6a5de29571c801562fa2dde0e45f1f31de52"},
	}},
}

// pinned returns this machine's build.
func pinned(cuda bool) (build, error) {
	name := runtime.GOOS + "-" + runtime.GOARCH
	if cuda {
		name += "-cuda"
	}
	for _, b := range builds {
		if b.name == name {
			return b, nil
		}
	}
	return build{}, fmt.Errorf("no ONNX Runtime is pinned for %s; set %s to a library of version %s or later",
		name, Variable, Version)
}

func (b build) cacheDir() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("finding the user's cache: %w; set HOME, or %s to an ONNX Runtime library", err, Variable)
	}
	return filepath.Join(cache, "dailyalpha", "onnxruntime-"+Version+"-"+b.name), nil
}

func (b build) libraryIn(dir string) string { return filepath.Join(dir, b.files[0].name) }
