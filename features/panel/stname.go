package panel

// IsSTName reports whether a stock's name marks it as under special treatment.
func IsSTName(name string) bool { return stMark.MatchString(name) }
