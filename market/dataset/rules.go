package dataset

import "github.com/dailyalpha/dailyalpha/market"

// unitsTolerance is how far amount / volume may lie outside a bar's prices. Block trades move it a little;
// lots for shares, or thousands for yuan, move it by ten times or more.
const unitsTolerance = 2

// Prices outside these bounds are mistakes: the tick is 0.01 yuan, and no A-share has reached 10,000.
const (
	lowestPrice  = 0.005
	highestPrice = 1e6
)

type rowCheck = func(row int) *Refusal

// firstOf runs checks in turn and gives the first refusal.
func firstOf(checks ...rowCheck) rowCheck {
	return func(row int) *Refusal {
		for _, check := range checks {
			if refusal := check(row); refusal != nil {
				return refusal
			}
		}
		return nil
	}
}

func dailyBarRule(t *Table) rowCheck {
	return firstOf(shareOnWeekday(t), notNegative("volume", "amount", "float_shares", "total_shares")(t), barPrices(t))
}

func minuteBarRule(t *Table) rowCheck {
	times := t.Column("time")
	inSession := func(row int) *Refusal {
		if _, ok := market.MinutesTraded(times.Ints[row]); !ok {
			return Refuse(MarketClosed, "%s is outside the trading sessions", times.Format(row))
		}
		if times.Ints[row]%60 != 0 {
			return Refuse(BadDate, "time %s is not the end of a minute", times.Format(row))
		}
		return nil
	}
	return firstOf(shareOnWeekday(t), inSession, notNegative("volume", "amount")(t), barPrices(t))
}

func shareOnWeekday(t *Table) rowCheck {
	symbols := t.Ints("symbol")
	return func(row int) *Refusal {
		if symbol := market.Symbol(symbols[row]); !symbol.IsAShare() {
			return Refuse(NotAShare, "%s is not an A-share", symbol)
		}
		return weekday(t.Date(row))
	}
}

func weekday(day market.Date) *Refusal {
	if day.IsWeekend() {
		return Refuse(MarketClosed, "%s is a %s", day, day.UTC().Weekday())
	}
	return nil
}

func barPrices(t *Table) rowCheck {
	open, high, low, last := t.Numbers("open"), t.Numbers("high"), t.Numbers("low"), t.Numbers("close")
	preClose, volume, amount := t.Numbers("pre_close"), t.Numbers("volume"), t.Numbers("amount")
	return func(row int) *Refusal {
		high, low, vwap := high[row], low[row], amount[row]/volume[row]
		switch {
		case volume[row] == 0: // a suspension: vendors fill its prices with anything, and nothing reads them
			return nil
		case volume[row] < 1:
			return Refuse(WrongUnits, "volume %v is less than one share", volume[row])
		case low < lowestPrice || high > highestPrice:
			return Refuse(ImpossiblePrice, "low %v and high %v are not both prices", low, high)
		case preClose[row] < lowestPrice || preClose[row] > highestPrice:
			return Refuse(ImpossiblePrice, "pre_close %v is not a price", preClose[row])
		case low > high:
			return Refuse(ImpossiblePrice, "low %v is above high %v", low, high)
		case open[row] < low || open[row] > high:
			return Refuse(ImpossiblePrice, "open %v is outside low %v and high %v", open[row], low, high)
		case last[row] < low || last[row] > high:
			return Refuse(ImpossiblePrice, "close %v is outside low %v and high %v", last[row], low, high)
		case vwap < low/unitsTolerance || vwap > high*unitsTolerance:
			return Refuse(WrongUnits, "amount / volume is %.4g, but the prices are %v to %v; "+
				"give prices as traded, and volume in shares and amount in yuan or their units under import.units in the settings", vwap, low, high)
		}
		return nil
	}
}

func notNegative(names ...string) func(*Table) rowCheck {
	return func(t *Table) rowCheck {
		columns := make([]*Column, len(names))
		for i, name := range names {
			columns[i] = t.Column(name)
		}
		return func(row int) *Refusal {
			for _, column := range columns {
				if column.Numbers[row] < 0 {
					return Refuse(BadValue, "%s %v is negative", column.Name, column.Numbers[row])
				}
			}
			return nil
		}
	}
}

func statusRule(t *Table) rowCheck {
	preClose, suspended := t.Numbers("pre_close"), t.Ints("suspended")
	priced := func(row int) *Refusal {
		if suspended[row] != 1 && (preClose[row] < lowestPrice || preClose[row] > highestPrice) {
			return Refuse(ImpossiblePrice, "pre_close %v is not a price", preClose[row])
		}
		return nil
	}
	return firstOf(shareOnWeekday(t), priced, notNegative("limit_up", "limit_down")(t))
}

func calendarRule(t *Table) rowCheck {
	isOpen := t.Ints("is_open")
	return func(row int) *Refusal {
		if isOpen[row] == 0 {
			return nil
		}
		return weekday(t.Date(row))
	}
}

func markerRule(t *Table) rowCheck {
	return func(row int) *Refusal { return weekday(t.Date(row)) }
}

func weightRule(t *Table) rowCheck {
	weights := t.Numbers("weight")
	return firstOf(notNegative("weight")(t), func(row int) *Refusal {
		if weights[row] > 1 {
			return Refuse(WrongUnits, "weight %v is not a fraction of 1", weights[row])
		}
		return nil
	})
}

func optionRule(t *Table) rowCheck {
	kinds, expiries := t.Texts("kind"), t.Ints("expiry")
	contract := func(row int) *Refusal {
		if kinds[row] != "call" && kinds[row] != "put" {
			return Refuse(BadValue, "kind %q is neither call nor put", kinds[row])
		}
		if expiry := market.Date(expiries[row]); expiry < t.Date(row) {
			return Refuse(BadDate, "expiry %s is before the date", expiry)
		}
		return nil
	}
	return firstOf(contract, notNegative("strike", "last", "bid", "ask")(t))
}
