package panel

import "math"

// Links counts bars by whether their pre_close is their stock's last close, and judges them as a Window does.
type Links struct{ links }

// Add counts a bar, and reports whether it breaks the chain, as a dividend or a lost bar does.
func (l *Links) Add(preClose, lastClose float64) (broken bool) {
	broken = math.Abs(preClose-lastClose) > halfATick
	l.add(broken)
	return broken
}

// Counts returns how many bars broke the chain, and of how many.
func (l Links) Counts() (broken, all int) { return l.broken, l.all }

// MostlyBroken reports whether the day before must be missing.
func (l Links) MostlyBroken() bool { return l.exceed(fatalBreaks, MinQuorum) }

// TooManyForDividends reports whether more broke than on any real day.
func (l Links) TooManyForDividends() bool { return l.exceed(suspectBreaks, minSuspectBreaks) }

// SeemLost reports whether stocks that are back after an absence had traded meanwhile.
func (l Links) SeemLost() bool { return l.exceed(fatalBreaks, minSuspectBreaks) }
