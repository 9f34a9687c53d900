// Package inference runs bundles in ONNX Runtime. On one machine the same inputs give the same bits at any number of
// threads: stocks are cut into tiles of a fixed size, and each tile runs on one thread.
package inference

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"

	"golang.org/x/sys/cpu"

	"github.com/dailyalpha/dailyalpha/inference/kernel"
	"github.com/dailyalpha/dailyalpha/inference/native"
	"github.com/dailyalpha/dailyalpha/inference/onnx"
	"github.com/dailyalpha/dailyalpha/inference/ortlib"
	"github.com/dailyalpha/dailyalpha/inference/session"
)

// The providers that a Runtime can use.
const (
	CPU  = "cpu"
	CUDA = "cuda"
)

// Options chooses where models run.
type Options struct {
	Provider string // CPU, the default, or CUDA
	Device   int    // the GPU's number
	Library  string // ONNX Runtime's; empty means wherever ortlib.Find looks
	Threads  int    // shared by all models; 0 means all cores
}

// Runtime loads models and shares its threads among them. It is safe for concurrent use and needs no closing.
type Runtime struct {
	provider string
	device   int
	version  string
	workers  workers
}

// NewRuntime loads ONNX Runtime. A process may have many runtimes, but all with one library.
// If CUDA is asked for and does not work, that is an error: nothing falls back to the CPU.
func NewRuntime(o Options) (*Runtime, error) {
	rt := &Runtime{provider: cmp.Or(o.Provider, CPU), device: o.Device}
	if rt.provider != CPU && rt.provider != CUDA {
		return nil, fmt.Errorf("unknown provider %q; choose %s or %s", o.Provider, CPU, CUDA)
	}
	if o.Threads < 0 || o.Device < 0 {
		return nil, fmt.Errorf("threads is %d and device is %d; neither may be negative", o.Threads, o.Device)
	}
	rt.workers = make(workers, cmp.Or(o.Threads, runtime.GOMAXPROCS(0)))
	library, err := ortlib.Find(o.Library, rt.provider == CUDA)
	if err != nil {
		return nil, err
	}
	if rt.version, err = session.LoadLibrary(library); err != nil {
		return nil, err
	}
	if rt.provider == CUDA {
		if err := rt.tryDevice(); err != nil {
			return nil, fmt.Errorf(`CUDA device %d is not usable: %w; it needs "dailyalpha setup --cuda", an NVIDIA driver, `+
				"CUDA 13 and cuDNN 9, or else set the provider to cpu", o.Device, err)
		}
	}
	return rt, nil
}

// Provider returns CPU or CUDA.
func (rt *Runtime) Provider() string { return rt.provider }

// Fingerprint names what, beside the bundle and the inputs, decides the bits of an output. The threads do not.
func (rt *Runtime) Fingerprint() string {
	provider := rt.provider
	if provider == CUDA {
		provider = fmt.Sprintf("%s:%d", CUDA, rt.device)
	}
	kernels := 0
	if kernel.Available() {
		kernels = native.Version
	}
	return fmt.Sprintf("%s onnxruntime-%s %s/%s-%s tile-%d kernels-%d",
		provider, rt.version, runtime.GOOS, runtime.GOARCH, vectorLevel(), tileSize(rt.provider == CUDA), kernels)
}

func (rt *Runtime) sessionOptions() session.Options {
	return session.Options{Threads: 1, CUDA: rt.provider == CUDA, Device: rt.device}
}

// tryDevice runs a graph of one node, since a missing GPU may not show until then.
func (rt *Runtime) tryDevice() error {
	dims := []int64{1}
	graph := onnx.New(17, []onnx.Value{{Name: "x", Dims: dims}}, []onnx.Value{{Name: "y", Dims: dims}})
	graph.Nodes = []onnx.Node{onnx.NewNode("Neg", []string{"x"}, []string{"y"})}
	s, err := session.Open(graph.Encode(), []string{"x"}, []string{"y"}, rt.sessionOptions())
	if err != nil {
		return err
	}
	err = s.Run([]session.Tensor{{Dims: dims, Values: []float32{1}}}, []session.Tensor{{Dims: dims, Values: []float32{0}}})
	return errors.Join(err, s.Close())
}

// vectorLevel names the instructions by which ONNX Runtime chooses its float32 kernels.
func vectorLevel() string {
	switch {
	case cpu.X86.HasAVX512F:
		return "avx512"
	case cpu.X86.HasAVX2 && cpu.X86.HasFMA:
		return "avx2"
	case cpu.X86.HasAVX:
		return "avx"
	case cpu.ARM64.HasSVE:
		return "sve"
	}
	return "base"
}
