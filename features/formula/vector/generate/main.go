// Command generate writes the kernels of package vector. Each follows its portable version operation by operation.
package main

import "github.com/mmcloughlin/avo/build"

func main() {
	elementwiseKernels()
	momentKernels()
	orderKernels()
	pairKernels()
	weightedKernels()
	layoutKernels()
	build.Generate()
}
