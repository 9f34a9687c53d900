package ortlib

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// Version is the pinned release of ONNX Runtime.
const Version = "1.32.0"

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
		{linuxLibrary, 34824680, "6c1585d1bbf45b0712ea4a21b705c5fcb4ba04ff2e30f1fbf81a49faf658638f"},
	}},
	{"linux-arm64", "onnxruntime", "manylinux_2_28_aarch64", []file{
		{linuxLibrary, 27165936, "49852228a93995158b2a813d4df487d47a1b76b0eaa894507ef49e91b6d7954a"},
	}},
	{"darwin-arm64", "onnxruntime", "macosx_14_0_arm64", []file{
		{"libonnxruntime." + Version + ".dylib", 35272344, "fa585fabbea65b823b9a8f7e27d46aee3989d1be7e36b528203d3a1fd613aae7"},
	}},
	{"linux-amd64-cuda", "onnxruntime-gpu", "manylinux_2_28_x86_64", []file{
		{linuxLibrary, 34849256, "61fa9201253ff6365ffc7a32e3f2a7ff1b26eefa39c57f0896b39c41b87f9b10"},
		{"libonnxruntime_providers_shared.so", 14632, "8ef51f6bf2c621fc129f625b22241fa6f9a5870bc08eaf2fdd279169ec40d09a"},
		{"libonnxruntime_providers_cuda.so", 281655776, "3f243f06b8309433f28d024f6cfb2bb9af5c78a72c8186f73ae137798a513bf4"},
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
