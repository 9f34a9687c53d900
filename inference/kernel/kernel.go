// Package kernel runs GRU layers, attention and trees with x86 vector instructions, in float32. A row's result depends
// on no other row. On other processors its constructors decline, and the work stays with ONNX Runtime.
package kernel

//go:generate go run ./generate -out kernel_amd64.s -stubs stubs_amd64.go -pkg kernel

// gruCode is the assembly of a GRU for one width of vector.
type gruCode struct {
	lanes int
	// multiply takes groups of rows, stride apart, and a panel of weights. For each row it writes a vector a gate:
	// the panel's biases plus the row's width values times their weights.
	multiply func(sums, panel, rows *float32, stride, width, groups int)
	// advance turns each row's two sets of sums, and a vector of its previous state, into one of its next.
	// It overwrites the sums.
	advance func(next, previous, fromInput, fromState *float32, nextStride, previousStride, groups int)
}

// What this processor can run.
var (
	gruCodes  []gruCode // widest first
	attention attentionCode
	treeCode  func(sums, columns *float32, splits *int32, sizes *int, leaves *float32, trees int)
)

// Available reports whether this processor can run the kernels.
func Available() bool { return treeCode != nil }
