package dataset

// exactDigits is how many decimal digits a float64 always holds.
const exactDigits = 15

var powersOfTen = [exactDigits + 1]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// ScanDecimal reads the digits, with at most one point among them, that text starts with, and returns how many bytes
// they are. The length is 0 if there are none or too many to be exact. Otherwise the value is strconv.ParseFloat's,
// since dividing two exact numbers rounds once.
func ScanDecimal(text string) (value float64, length int) {
	var whole int64
	for ; length < len(text) && text[length]-'0' <= 9; length++ {
		whole = whole*10 + int64(text[length]-'0')
	}
	if length == 0 || length > exactDigits {
		return 0, 0
	}
	if length == len(text) || text[length] != '.' {
		return float64(whole), length
	}
	point := length
	for length++; length < len(text) && text[length]-'0' <= 9; length++ {
		whole = whole*10 + int64(text[length]-'0')
	}
	if length-1 > exactDigits {
		return 0, 0
	}
	return float64(whole) / powersOfTen[length-1-point], length
}
