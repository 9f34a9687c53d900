// Package target defines what is published for an account with a final: the shares to hold, or why there are none.
package target

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"time"

	"github.com/dailyalpha/dailyalpha/market"
)

// Status says what a desk is to do.
type Status string

// The statuses.
const (
	Trade   Status = "trade"
	Hold    Status = "hold"    // the strategy does not trade on this day
	Blocked Status = "blocked" // there are no targets, and any earlier ones of the day are withdrawn
)

// Reason names what stands against publishing targets.
type Reason string

// The reasons. Settings may allow the first three.
const (
	StaleHoldings Reason = "stale_holdings"
	Degraded      Reason = "degraded"
	StarterModels Reason = "starter_models"
	NoHoldings    Reason = "no_holdings"
	BadHoldings   Reason = "bad_holdings"
	Failed        Reason = "failed"
)

// Objection is a reason with its particulars.
type Objection struct {
	Reason Reason `json:"reason"`
	Detail string `json:"detail"`
}

func (o Objection) String() string { return string(o.Reason) + ": " + o.Detail }

// Relaxation is a limit that the optimiser had to widen.
type Relaxation struct {
	Limit string  `json:"limit"`
	From  float64 `json:"from"`
	To    float64 `json:"to"`
}

// Header says what a set of targets is for, and what produced it.
type Header struct {
	ID        string      `json:"id"`
	Account   string      `json:"account"`
	Date      market.Date `json:"date"` // of the final
	TradeDate market.Date `json:"trade_date"`
	Status    Status      `json:"status"`
	// Blocked has what blocks the targets, and Allowed what would have but for the settings.
	Blocked []Objection `json:"blocked"`
	Allowed []Objection `json:"allowed"`

	Signal       string      `json:"signal"`
	RunID        string      `json:"run_id"`
	Strategy     string      `json:"strategy"`
	HoldingsDate market.Date `json:"holdings_date,omitzero"`
	// Equity and Cash are in yuan, at the close.
	Equity        float64      `json:"equity"`
	Cash          float64      `json:"cash"`
	TrackingError float64      `json:"predicted_tracking_error"`
	Relaxed       []Relaxation `json:"relaxed"`
	Caveats       []string     `json:"caveats"`
}

// Position is what to hold of one stock after the trade date.
type Position struct {
	Symbol market.Symbol `json:"symbol"`
	Held   int64         `json:"held"`
	Shares int64         `json:"shares"`
	Weight float64       `json:"weight"` // of Shares at Price, in the equity
	Price  float64       `json:"price"`  // the last close
	Flag   string        `json:"flag"`   // why it was not the strategy's to change
}

// Set is one account's targets from one final.
type Set struct {
	Header
	// Positions has every stock that is held or to be bought, in symbol order. A blocked set has none.
	Positions []Position `json:"positions"`
}

// Publication is a set with the time at which it became the latest of its account and date, and the id of the one
// that was the latest until then, if any.
type Publication struct {
	PublishedAt time.Time `json:"published_at"`
	Replaces    string    `json:"replaces"`
	*Set
}

// Seal sets the ID to a hash of the content. It fails if a number is not finite.
func (s *Set) Seal() error {
	s.ID = ""
	// Readers get [] and never null.
	s.Blocked, s.Allowed = append([]Objection{}, s.Blocked...), append([]Objection{}, s.Allowed...)
	s.Relaxed, s.Caveats = append([]Relaxation{}, s.Relaxed...), append([]string{}, s.Caveats...)
	s.Positions = append([]Position{}, s.Positions...)
	content, err := json.Marshal(s)
	if err != nil {
		return err
	}
	sum := sha256.Sum256(content)
	s.ID = hex.EncodeToString(sum[:16])
	return nil
}

// Counts returns how many stocks are to be bought, to be sold, and flagged.
func (s *Set) Counts() (buys, sells, flagged int) {
	for _, p := range s.Positions {
		if p.Shares > p.Held {
			buys++
		} else if p.Shares < p.Held {
			sells++
		}
		if p.Flag != "" {
			flagged++
		}
	}
	return buys, sells, flagged
}

// WhyBlocked puts all that blocks a set into one line, which is empty if nothing does.
func (h Header) WhyBlocked() (line string) {
	for i, o := range h.Blocked {
		if i > 0 {
			line += "; "
		}
		line += o.String()
	}
	return line
}
