package session

/*
// set_deterministic calls OrtApi.SetDeterministicCompute, which the binding lacks. OrtApi is a table of functions that
// only grows at its end, so each keeps its place in every release.
static bool set_deterministic(const void *api, void *options) {
	constexpr int place = 273;
	typedef void *setter(void *options, bool value);
	return ((setter *const *)api)[place](options, true) == nullptr;
}
*/
import "C"

import (
	"errors"
	"reflect"

	ort "github.com/yalue/onnxruntime_go"
)

// keepOrderOfSums forbids kernels that add in whatever order their threads arrive, as CUDA's sum over stocks does.
func keepOrderOfSums(options *ort.SessionOptions) error {
	if !C.set_deterministic(loaded.api, reflect.ValueOf(options).Elem().FieldByName("o").UnsafePointer()) {
		return errors.New("ONNX Runtime refused to compute deterministically")
	}
	return nil
}
