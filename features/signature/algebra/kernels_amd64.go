package algebra

import "golang.org/x/sys/cpu"

func init() {
	if cpu.X86.HasAVX2 {
		quickest = kernels{productsAVX2, runAVX2, accumulateAVX2}
	}
}

func productsAVX2(terms []term, dst, x, y []Lanes)
func runAVX2(terms []term, dst, base, x, y []Lanes)
func accumulateAVX2(terms []term, dst, base, x, y []Lanes)
