package session

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	ort "github.com/yalue/onnxruntime_go"
)

// Options says where a session runs.
type Options struct {
	Threads int // within one run; more than 1 can change the bits of the outputs
	CUDA    bool
	Device  int
	// Verbatim skips ONNX Runtime's graph optimisers.
	Verbatim bool
}

// Tensor is row-major float32 values that the caller owns.
type Tensor struct {
	Dims   []int64
	Values []float32
}

// Session is a graph that is ready to run. It holds memory outside Go's heap until it is closed.
type Session struct {
	inner *ort.DynamicAdvancedSession
}

// Open prepares a graph whose inputs and outputs will be given in the order of these names. LoadLibrary must come first.
func Open(graph []byte, inputs, outputs []string, o Options) (s *Session, err error) {
	options, err := ort.NewSessionOptions()
	if err != nil {
		return nil, tidy(err)
	}
	defer func() { err = errors.Join(err, options.Destroy()) }()
	if err := configure(options, o); err != nil {
		return nil, tidy(err)
	}
	inner, err := ort.NewDynamicAdvancedSessionWithONNXData(graph, inputs, outputs, options)
	if err != nil {
		return nil, tidy(err)
	}
	return &Session{inner}, nil
}

func configure(options *ort.SessionOptions, o Options) error {
	err := errors.Join(options.SetIntraOpNumThreads(o.Threads), options.SetLogSeverityLevel(ort.LoggingLevelFatal))
	if o.Verbatim {
		err = errors.Join(err, options.SetGraphOptimizationLevel(ort.GraphOptimizationLevelDisableAll))
	}
	if err != nil || !o.CUDA {
		return err
	}
	return useCUDA(options, o.Device)
}

func useCUDA(options *ort.SessionOptions, device int) (err error) {
	cuda, err := ort.NewCUDAProviderOptions()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, cuda.Destroy()) }()
	// TF32 keeps 10 bits of a product's factors, which is enough to reorder stocks.
	if err := cuda.Update(map[string]string{"device_id": strconv.Itoa(device), "use_tf32": "0"}); err != nil {
		return err
	}
	return options.AppendExecutionProviderCUDA(cuda)
}

// Run fills outputs, which must have the shapes that the graph gives. It may be called concurrently.
func (s *Session) Run(inputs, outputs []Tensor) (err error) {
	values := make([]ort.Value, 0, len(inputs)+len(outputs))
	defer func() {
		for _, value := range values {
			err = errors.Join(err, value.Destroy())
		}
	}()
	for _, tensors := range [][]Tensor{inputs, outputs} {
		for _, tensor := range tensors {
			value, err := ort.NewTensor(tensor.Dims, tensor.Values)
			if err != nil {
				return tidy(err)
			}
			values = append(values, value)
		}
	}
	return tidy(s.inner.Run(values[:len(inputs)], values[len(inputs):]))
}

// Close frees the session. No Run may be under way.
func (s *Session) Close() error { return s.inner.Destroy() }

// noise is the binding's prefixes, and the C++ source positions and signatures in ONNX Runtime's messages.
var noise = regexp.MustCompile(`Error (creating C session|running network): |\[ONNXRuntimeError\] : \d+ : \w+ : |` +
	`\S+\.(cc|h):\d+ ([^()]*?::[^()]*\(.*?\)( const)? )?`)

// tidy makes one readable line of an error from ONNX Runtime.
func tidy(err error) error {
	if err == nil {
		return nil
	}
	line := strings.Join(strings.Fields(err.Error()), " ")
	return errors.New(strings.TrimSuffix(noise.ReplaceAllString(line, ""), "."))
}
