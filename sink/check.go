package sink

import (
	"errors"
	"fmt"
	"math"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
)

// lastDate is 2099-12-31. ClickHouse stores dates and times not much later than that as other ones, without an error.
const lastDate market.Date = 47481

// check refuses a publication that a reader could not take at its word.
func check(p run.Publication) error {
	if p.Run == nil {
		return fmt.Errorf("%w: the publication has no run", ErrRefused)
	}
	if err := errors.Join(checkHeader(p), checkColumns(p.Run)); err != nil {
		return refuse(p, err)
	}
	return nil
}

func refuse(p run.Publication, cause error) error {
	return fmt.Errorf("%w: %s of %s on %s: %w", ErrRefused, p.Kind, p.Signal, p.Date, cause)
}

func checkHeader(p run.Publication) error {
	switch published := market.DateOf(p.PublishedAt); {
	case p.ID == "" || p.Signal == "":
		return errors.New("it lacks an id or a signal")
	case p.Kind != run.Preview && p.Kind != run.Final:
		return errors.New("it is neither a preview nor a final")
	case p.Date <= 0 || p.Date > lastDate:
		return errors.New("its date is out of range")
	case published <= 0 || published > lastDate:
		return fmt.Errorf("its time of publication, %s, is out of range", p.PublishedAt)
	}
	numbers := []float64{p.Coverage}
	for _, model := range p.Models {
		numbers = append(numbers, model.Weight, model.ICIR)
	}
	return checkColumn("the header", numbers, len(numbers))
}

func checkColumns(r *run.Run) error {
	stocks := len(r.Symbols)
	for i := 1; i < stocks; i++ {
		if r.Symbols[i] <= r.Symbols[i-1] {
			return fmt.Errorf("symbol %s is repeated or out of order", r.Symbols[i])
		}
	}
	if len(r.Ranks) != stocks {
		return fmt.Errorf("rank has %d values for %d stocks", len(r.Ranks), stocks)
	}
	err := errors.Join(checkColumn("score", r.Scores, stocks), checkColumn("spread", r.Spread, stocks))
	if len(r.Deviation) > 0 {
		err = errors.Join(err, checkColumn("deviation", r.Deviation, stocks))
	}
	for name, scores := range r.ModelScores {
		err = errors.Join(err, checkColumn("model "+name, scores, stocks))
	}
	return err
}

func checkColumn(name string, values []float64, stocks int) error {
	if len(values) != stocks {
		return fmt.Errorf("%s has %d values for %d stocks", name, len(values), stocks)
	}
	for _, value := range values {
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return fmt.Errorf("%s holds %v", name, value)
		}
	}
	return nil
}
