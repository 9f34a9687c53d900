package panel

import (
	"slices"

	"github.com/dailyalpha/dailyalpha/market"
)

// Find returns the row of a symbol in a sorted symbol column.
func Find(symbols []int64, symbol market.Symbol) (row int, found bool) {
	return slices.BinarySearch(symbols, int64(symbol))
}

// Seek moves a cursor forwards through sorted symbols to the first that is not below the one wanted, and reports
// whether it is that one.
func Seek[S ~int64 | ~uint32 | ~int32](symbols []S, cursor *int, wanted S) bool {
	i := *cursor
	for i < len(symbols) && symbols[i] < wanted {
		i++
	}
	*cursor = i
	return i < len(symbols) && symbols[i] == wanted
}

// AbsentFrom returns the symbols that a list lacks. Both are in order.
func AbsentFrom[S ~int64 | ~uint32 | ~int32](list, symbols []S) []S {
	var absent []S
	cursor := 0
	for _, symbol := range symbols {
		if !Seek(list, &cursor, symbol) {
			absent = append(absent, symbol)
		}
	}
	return absent
}
