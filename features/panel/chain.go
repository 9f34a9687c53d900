package panel

import "math"

// On the busiest real day for dividends, pre_close differed from the last close for 3% of stocks.
// Far more than that means that bars are missing.
const (
	suspectBreaks    = 0.10
	minSuspectBreaks = 10
	fatalBreaks      = 0.50
	halfATick        = 0.005
	// A stock that is back after so few days nearly always resumes at its last close. One whose bars were lost does not.
	shortAbsence = 3
)

// links counts the stocks whose bar on a day follows an earlier one, and those of them whose pre_close is not its close.
type links struct{ all, broken int }

func (l *links) add(broken bool) {
	if l.all++; broken {
		l.broken++
	}
}

func (l links) plus(more links) links { return links{l.all + more.all, l.broken + more.broken} }

func (l links) exceed(share float64, least int) bool {
	return l.broken >= least && float64(l.broken) > share*float64(l.all)
}

func breaksChain(preClose, lastClose float64) bool { return math.Abs(preClose-lastClose) > halfATick }

// Links counts bars by whether their pre_close is their stock's last close, and judges them as a Window does.
type Links struct{ links }

// Add counts a bar, and reports whether it breaks the chain, as a dividend or a lost bar does.
func (l *Links) Add(preClose, lastClose float64) (broken bool) {
	broken = breaksChain(preClose, lastClose)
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
