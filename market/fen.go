package market

import (
	"fmt"
	"math"
	"math/bits"
)

// Fen is money in hundredths of a yuan, which is also the price tick. Sums of it are exact.
type Fen int64

// ToFen returns the fen nearest to an amount in yuan.
func ToFen(yuan float64) Fen { return Fen(math.Round(yuan * 100)) }

// Yuan returns the amount in yuan.
func (f Fen) Yuan() float64 { return float64(f) / 100 }

func (f Fen) String() string {
	if f < 0 {
		return "-" + (-f).String()
	}
	return fmt.Sprintf("%d.%02d", f/100, f%100)
}

// MarshalJSON writes the amount as a number of yuan.
func (f Fen) MarshalJSON() ([]byte, error) { return []byte(f.String()), nil }

// Scale returns f × numerator / denominator, rounded half up. None of them may be negative.
func (f Fen) Scale(numerator, denominator int64) Fen {
	high, low := bits.Mul64(uint64(f), uint64(numerator))
	quotient, remainder := bits.Div64(high, low, uint64(denominator))
	if 2*remainder >= uint64(denominator) {
		quotient++
	}
	return Fen(quotient)
}

// Times returns f × rate, rounded half up. The rate counts to nine decimals, so that 0.00025 is exactly that.
func (f Fen) Times(rate float64) Fen { return f.Scale(int64(math.Round(rate*1e9)), 1e9) }
