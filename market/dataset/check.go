package dataset

import (
	"math"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/dailyalpha/dailyalpha/market"
)

// MaxTextBytes limits one text value.
const MaxTextBytes = 256

// maxMagnitude keeps products of numbers finite in float32. The whole market is worth about 1e14 yuan.
const maxMagnitude = 1e18

var (
	earliestDate = market.NewDate(1984, time.January, 1) // the first shares were issued that year
	latestDate   = market.NewDate(2199, time.December, 31)
)

// Check returns the table's sound records, and a refusal for each other one in order of row.
// unreadable holds the rows that a reader has refused already. Bars dated after today are refused.
func (t *Table) Check(unreadable map[int]*Refusal, today market.Date) (*Table, []Refusal) {
	var refused []*Refusal // nil while all are sound
	refuse := func(row int, refusal *Refusal) {
		if refused == nil {
			refused = make([]*Refusal, t.Len())
		}
		refused[row] = refusal
	}
	for row, refusal := range unreadable {
		refuse(row, refusal)
	}
	apply := func(check func(row int) *Refusal) {
		for row := range t.Len() {
			if refused != nil && refused[row] != nil {
				continue
			}
			if refusal := check(row); refusal != nil {
				refuse(row, refusal)
			}
		}
	}
	for _, column := range t.Columns {
		if !column.isPlainlySound() {
			apply(column.check)
		}
	}
	if (t.Schema == DailyBars || t.Schema == MinuteBars) && t.Len() > 0 && (refused != nil || t.Latest() > today) {
		apply(func(row int) *Refusal {
			if day := t.Date(row); day > today {
				return Refuse(FutureDate, "%s is after today, %s", day, today)
			}
			return nil
		})
	}
	if t.Schema.rule != nil {
		apply(t.Schema.rule(t))
	}
	if refused == nil {
		return t, nil
	}
	var refusals []Refusal
	sound := t.Filter(func(row int) bool {
		if refusal := refused[row]; refusal != nil {
			refusals = append(refusals, Refusal{row, refusal.Reason, refusal.Detail})
		}
		return refused[row] == nil
	})
	return sound, refusals
}

// isPlainlySound passes the usual column in one tight loop. It may say false of a sound one.
func (c *Column) isPlainlySound() bool {
	for _, value := range c.Numbers {
		if math.Abs(value) > maxMagnitude || !c.Nullable && math.IsNaN(value) {
			return false
		}
	}
	for row, text := range c.Texts {
		if (row == 0 || text != c.Texts[row-1]) && c.check(row) != nil {
			return false
		}
	}
	if len(c.Ints) == 0 {
		return true
	}
	// What is allowed is a range, so the extremes speak for the rest; but an absent value hides the true least.
	least, most := slices.Min(c.Ints), slices.Max(c.Ints)
	extremes := Column{Field: c.Field, Ints: []int64{least, most}}
	return (least != Null || most == Null) && extremes.check(0) == nil && extremes.check(1) == nil
}

func (c *Column) check(row int) *Refusal {
	if c.IsNull(row) {
		if c.Nullable {
			return nil
		}
		return Refuse(MissingValue, "%s is missing", c.Name)
	}
	switch c.Type {
	case Number:
		if math.Abs(c.Numbers[row]) > maxMagnitude {
			return Refuse(BadValue, "%s %g is out of range", c.Name, c.Numbers[row])
		}
	case Text:
		if len(c.Texts[row]) > MaxTextBytes {
			return Refuse(TooLarge, "%s is longer than %d bytes", c.Name, MaxTextBytes)
		}
		if !utf8.ValidString(c.Texts[row]) {
			return Refuse(BadValue, "%s is not UTF-8", c.Name)
		}
	case Date:
		if c.Ints[row] < int64(earliestDate) || c.Ints[row] > int64(latestDate) {
			return Refuse(BadDate, "%s %s is out of range", c.Name, c.Format(row))
		}
	case Time:
		if c.Ints[row] < earliestDate.Open().Unix() || c.Ints[row] > latestDate.Close().Unix() {
			return Refuse(BadDate, "%s %s is out of range", c.Name, c.Format(row))
		}
	case Integer:
		if value := c.Ints[row]; value < 0 && (c.Name != Revision || value != FoldedRevision) {
			return Refuse(BadValue, "%s %d is negative", c.Name, c.Ints[row])
		}
	}
	return nil
}
