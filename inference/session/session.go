package session

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	ort "github.com/yalue/onnxruntime_go"
)

// Options says where a session runs.
type Options struct {
	Threads int // within one run; more than 1 can change the bits of the outputs
	CUDA    bool
	Device  int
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
	err := errors.Join(options.SetIntraOpNumThreads(o.Threads), options.SetLogSeverityLevel(ort.LoggingLevelFatal), keepOrderOfSums(options))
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

// Run fills outputs. Each must have the shape that the graph gives, or else be the zero Tensor, which Run replaces
// at the cost of a copy. It may be called concurrently.
func (s *Session) Run(inputs, outputs []Tensor) (err error) {
	values := make([]ort.Value, len(inputs)+len(outputs))
	defer func() {
		for _, value := range values {
			if value != nil {
				err = errors.Join(err, value.Destroy())
			}
		}
	}()
	for i, tensor := range slices.Concat(inputs, outputs) {
		if i >= len(inputs) && tensor.Dims == nil {
			continue
		}
		value, err := ort.NewTensor(tensor.Dims, tensor.Values)
		if err != nil {
			return tidy(err)
		}
		values[i] = value
	}
	if err := s.inner.Run(values[:len(inputs)], values[len(inputs):]); err != nil {
		return tidy(err)
	}
	for i, value := range values[len(inputs):] {
		tensor, ok := value.(*ort.Tensor[float32])
		if !ok {
			return errors.New("an output is not float32")
		}
		outputs[i] = Tensor{tensor.GetShape(), tensor.GetData()}
	}
	return nil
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
