package panel

import (
	"fmt"
	"math"
	"slices"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
)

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

// Window is some stocks' bars over consecutive trading days, indexed by day and then by stock.
// Prices and volumes are adjusted to each stock's last bar. A day without a bar is a day at the last close with
// volume 0, and a stock with no bar at all is NaN.
type Window struct {
	Days                                           market.Calendar
	Open, High, Low, Close, PreClose, VWAP, Volume [][]float64
	Degraded                                       []run.Degradation
}

// adjustment is what a stock's later bars say about its earlier prices.
type adjustment struct {
	factor   float64
	preClose float64 // of the next bar, as traded; NaN until one is met
	day      int     // of the next bar
}

// Window gathers the n trading days that end on a day, for stocks in symbol order. It reads nothing outside
// those days, so the result does not depend on where the history begins.
func (p *Panel) Window(end market.Date, n int, symbols []market.Symbol) (*Window, error) {
	days, err := p.Days(end, n)
	if err != nil {
		return nil, err
	}
	w := newWindow(days, len(symbols))
	later := slices.Repeat([]adjustment{{factor: 1, preClose: math.NaN()}}, len(symbols))
	chained, returned := make([]links, n), make([]links, n)
	withoutAmount := 0
	for d, day := range slices.Backward(days) {
		bars, row := p.Bars(day), 0
		for s, symbol := range symbols {
			next := &later[s]
			if !Seek(bars.Symbols, &row, symbol) {
				w.setSuspended(d, s, next.preClose*next.factor)
				continue
			}
			if math.IsNaN(next.preClose) {
				for after := d + 1; after < n; after++ {
					w.setSuspended(after, s, bars.Close[row])
				}
			} else {
				broken := math.Abs(next.preClose-bars.Close[row]) > halfATick
				chained[next.day].add(broken)
				if absent := next.day - d - 1; absent > 0 && absent <= shortAbsence {
					returned[next.day].add(broken)
				}
				next.factor *= next.preClose / bars.Close[row]
			}
			if !w.setBar(d, s, bars, row, next.factor) {
				withoutAmount++
			}
			next.preClose, next.day = bars.PreClose[row], d
		}
	}
	if withoutAmount > 0 {
		w.degrade(run.NoAmount, "%d bars have no amount", withoutAmount)
	}
	return w, w.judgeBreaks(chained, returned)
}

func newWindow(days market.Calendar, stocks int) *Window {
	w := &Window{Days: days}
	for _, field := range []*[][]float64{&w.Open, &w.High, &w.Low, &w.Close, &w.PreClose, &w.VWAP, &w.Volume} {
		values := make([]float64, len(days)*stocks)
		for d := range days {
			*field = append(*field, values[d*stocks:(d+1)*stocks])
		}
	}
	return w
}

func (w *Window) setSuspended(d, s int, price float64) {
	w.Open[d][s], w.High[d][s], w.Low[d][s], w.Close[d][s] = price, price, price, price
	w.PreClose[d][s], w.VWAP[d][s] = price, price
}

func (w *Window) setBar(d, s int, bars *Bars, row int, factor float64) (hasAmount bool) {
	vwap, hasAmount := bars.VWAP(row)
	w.Open[d][s], w.High[d][s], w.Low[d][s] = bars.Open[row]*factor, bars.High[row]*factor, bars.Low[row]*factor
	w.Close[d][s], w.PreClose[d][s], w.VWAP[d][s] = bars.Close[row]*factor, bars.PreClose[row]*factor, vwap*factor
	w.Volume[d][s] = bars.Volume[row] / factor
	return hasAmount
}

func (w *Window) judgeBreaks(chained, returned []links) error {
	for d, day := range chained {
		switch {
		case day.exceed(fatalBreaks, MinQuorum):
			return Incomplete("%s needs daily bars that are missing between %s and %s: pre_close is not the last close for %d of %d stocks; import them",
				w.Days[len(w.Days)-1], w.Days[d-1], w.Days[d], day.broken, day.all)
		case day.exceed(suspectBreaks, minSuspectBreaks), returned[d].exceed(fatalBreaks, minSuspectBreaks):
			w.degrade(run.BrokenHistory, "on %s pre_close is not the last close for %d of %d stocks", w.Days[d], day.broken, day.all)
		}
	}
	return nil
}

func (w *Window) degrade(reason run.Reason, format string, args ...any) {
	w.Degraded = append(w.Degraded, run.Degradation{Reason: reason, Detail: fmt.Sprintf(format, args...)})
}
