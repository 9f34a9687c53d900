package signature_test

import (
	"math"
	"testing"

	"github.com/dailyalpha/dailyalpha/features/signature/algebra"
	"github.com/dailyalpha/dailyalpha/features/signature/signaturetest"
)

// tensor has all levels over three letters; a word's place in its level is its letters read in base 3.
type tensor [algebra.Depth + 1][]float64

func scalar(value float64) (t tensor) {
	for level, size := 0, 1; level < len(t); level, size = level+1, 3*size {
		t[level] = make([]float64, size)
	}
	t[0][0] = value
	return t
}

func (t tensor) times(other tensor) tensor {
	product := scalar(0)
	for left := range t {
		for right := range len(t) - left {
			for i, a := range t[left] {
				for j, b := range other[right] {
					product[left+right][i*len(other[right])+j] += a * b
				}
			}
		}
	}
	return product
}

func (t tensor) add(weight float64, other tensor) tensor {
	for level := range t {
		for i := range t[level] {
			t[level][i] += weight * other[level][i]
		}
	}
	return t
}

// powerSeries returns Σ coefficient(k)·t^k.
func (t tensor) powerSeries(coefficient func(k float64) float64) tensor {
	sum, power := scalar(coefficient(0)), scalar(1)
	for k := range algebra.Depth {
		power = power.times(t)
		sum.add(coefficient(float64(k+1)), power)
	}
	return sum
}

func naiveLogSignature(path []signaturetest.Point, first, second int) tensor {
	signature, last := scalar(1), signaturetest.Point{}
	for _, point := range path {
		segment := scalar(0)
		segment[1] = []float64{1 / float64(len(path)), point[first] - last[first], point[second] - last[second]}
		signature, last = signature.times(segment.powerSeries(func(k float64) float64 { return 1 / math.Gamma(k+1) })), point
	}
	signature[0][0] = 0
	return signature.powerSeries(func(k float64) float64 { return -min(k, 1) * math.Pow(-1, k) / max(k, 1) })
}

// bracketOf expands a Lyndon word over "012", which splits before its least proper suffix.
func bracketOf(word string) tensor {
	if len(word) == 1 {
		letter := scalar(0)
		letter[1][word[0]-'0'] = 1
		return letter
	}
	split := 1
	for at := range len(word) {
		if at > 0 && word[at:] < word[split:] {
			split = at
		}
	}
	left, right := bracketOf(word[:split]), bracketOf(word[split:])
	return left.times(right).add(-1, right.times(left))
}

// basis is the brackets of the first pair's words, which serve every pair.
var basis = func() (brackets []tensor) {
	for _, column := range algebra.Columns()[:algebra.PairSize] {
		word := []byte(column.Word)
		for i, letter := range word {
			word[i] = map[byte]byte{'t': '0', 'o': '1', 'h': '2'}[letter]
		}
		brackets = append(brackets, bracketOf(string(word)))
	}
	return brackets
}()

// checkAgainstNaive expands a stock's coordinates into whole tensors, and compares all their terms.
func checkAgainstNaive(t *testing.T, what string, coordinates []float32, path []signaturetest.Point) {
	t.Helper()
	for first := range 5 {
		for second := first + 1; second < 5; second++ {
			gap, size := naiveLogSignature(path, first, second), 1.0
			for i, bracket := range basis {
				gap.add(-float64(coordinates[i]), bracket)
				size = max(size, math.Abs(float64(coordinates[i])))
			}
			for level := range gap {
				for _, value := range gap[level] {
					if !(math.Abs(value) < 2e-6*size) {
						t.Fatalf("%s: channels %d and %d differ by %g at level %d", what, first, second, value, level)
					}
				}
			}
			coordinates = coordinates[algebra.PairSize:]
		}
	}
}
