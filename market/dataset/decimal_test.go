package dataset

import (
	"strconv"
	"testing"
)

func FuzzScanDecimalAgreesWithStrconv(f *testing.F) {
	for _, text := range []string{"10.52,", "0.1", "7.", "1956467.612", "999999999999999", "0.30000000000000004", "9007199254740993", "1e5", ".5"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got, length := ScanDecimal(text); length > 0 {
			if want, err := strconv.ParseFloat(text[:length], 64); err != nil || got != want {
				t.Errorf("%q gives %v from %d bytes, and strconv %v, %v", text, got, length, want, err)
			}
		}
	})
}
