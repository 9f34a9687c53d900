// Package market holds the vocabulary of the A-share market: symbols, trade dates and the calendar.
package market

import (
	"fmt"
	"time"
)

const (
	secondsADay    = 24 * 60 * 60
	shanghaiOffset = 8 * 60 * 60
)

// Shanghai is the exchanges' zone. It has had no daylight saving since 1991, so it needs no zone database.
var Shanghai = time.FixedZone("+08", shanghaiOffset)

// Date is a civil date in Shanghai, in days since 1970-01-01. The zero Date means none.
type Date int32

// MaxDate is later than any trade date.
const MaxDate Date = 2932896 // 9999-12-31

// NewDate returns the given civil date.
func NewDate(year int, month time.Month, day int) Date {
	return Date(time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() / secondsADay)
}

// DateOf returns the date in Shanghai at t.
func DateOf(t time.Time) Date { return DateOfUnix(t.Unix()) }

// DateOfUnix returns the date in Shanghai at a Unix time in seconds.
func DateOfUnix(seconds int64) Date { return Date((seconds + shanghaiOffset) / secondsADay) }

// UTC returns midnight UTC on the same civil date, which is how databases and Arrow take a date.
func (d Date) UTC() time.Time { return time.Unix(int64(d)*secondsADay, 0).UTC() }

// At returns a time of day in Shanghai on d.
func (d Date) At(hour, minute int) time.Time {
	return time.Unix(int64(d)*secondsADay-shanghaiOffset+int64(hour*3600+minute*60), 0).In(Shanghai)
}

// Open returns the start of continuous trading on d.
func (d Date) Open() time.Time { return d.At(9, 30) }

// Close returns the end of trading on d.
func (d Date) Close() time.Time { return d.At(15, 0) }

// MonthStart returns the first day of d's month.
func (d Date) MonthStart() Date { return d - Date(d.UTC().Day()) + 1 }

// MonthEnd returns the last day of d's month.
func (d Date) MonthEnd() Date { return (d.MonthStart() + 31).MonthStart() - 1 }

// IsWeekend reports whether d is a Saturday or a Sunday, on which the exchanges never open.
func (d Date) IsWeekend() bool {
	day := time.Weekday((d%7 + 7 + Date(time.Thursday)) % 7) // day 0 was a Thursday
	return day == time.Saturday || day == time.Sunday
}

func (d Date) String() string { return d.UTC().Format(time.DateOnly) }

// MarshalText writes the date as 2006-01-02.
func (d Date) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads any spelling that ParseDate does.
func (d *Date) UnmarshalText(text []byte) (err error) {
	*d, err = ParseDate(string(text))
	return err
}

// ParseDate reads a date in any unambiguous spelling that ParseTime knows. A time of day is dropped.
func ParseDate(text string) (Date, error) {
	t, err := ParseTime(text)
	if err != nil {
		return 0, err
	}
	return DateOf(t), nil
}

var daysBeforeMonth = [...]int{0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365}

// PlainDate is ParseDate, many times as fast, for 2024-01-31, 2024/01/31 and 20240131 from 1970 to 2099.
func PlainDate(text string) (day Date, plain bool) {
	monthAt, dayAt := 4, 6
	if len(text) == len(time.DateOnly) && text[4] == text[7] && (text[4] == '-' || text[4] == '/') {
		monthAt, dayAt = 5, 8
	} else if len(text) != len("20060102") {
		return 0, false
	}
	year, month, date := 100*twoDigits(text)+twoDigits(text[2:]), twoDigits(text[monthAt:]), twoDigits(text[dayAt:])
	if year < 1970 || year > 2099 || month < 1 || month > 12 || date < 1 {
		return 0, false
	}
	start, end := daysBeforeMonth[month-1], daysBeforeMonth[month]
	if year%4 == 0 && month >= 2 { // in these years, every fourth is a leap year
		end++
		if month > 2 {
			start++
		}
	}
	return Date((year-1970)*365 + (year-1969)/4 + start + date - 1), start+date <= end
}

// twoDigits returns a number far below zero unless text starts with two digits.
func twoDigits(text string) int {
	if !isDigit(text[0]) || !isDigit(text[1]) {
		return -10_000
	}
	return int(text[0]-'0')*10 + int(text[1]-'0')
}

// MustDate is ParseDate for constants.
func MustDate(text string) Date {
	d, err := ParseDate(text)
	if err != nil {
		panic(fmt.Sprintf("market.MustDate: %v", err))
	}
	return d
}
