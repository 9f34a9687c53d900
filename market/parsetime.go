package market

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var (
	// Only layouts that can be read one way: the year comes first, or the month is a word.
	dateLayouts = []string{
		"2006-1-2", "20060102", "2006/1/2", "2006.1.2", "2006年1月2日",
		"2-Jan-2006", "2 Jan 2006", "2 January 2006", "Jan 2, 2006", "January 2, 2006",
	}
	clockLayouts = []string{
		"", " 15:04:05", "T15:04:05Z07:00", "T15:04:05", " 15:04:05Z07:00", " 15:04", "T15:04",
		" 15:04:05Z0700", "T15:04:05Z0700", " 15:04:05Z07", " 3:04:05 PM", " 3:04 PM", " 1504",
	}
	timeLayouts  = allLayouts()
	yearNotFirst = regexp.MustCompile(`^\d{1,2}[-/.]\d{1,2}[-/.]\d{2,4}\b`)
	dayCount     = regexp.MustCompile(`^[345]\d{4}(\.\d+)?$`)
)

func allLayouts() []string {
	var layouts []string
	for _, date := range dateLayouts {
		for _, clock := range clockLayouts {
			layouts = append(layouts, date+clock)
		}
	}
	return append(layouts, "20060102150405", "200601021504")
}

// ParseTime reads a date with an optional time of day. Without a zone it is Shanghai time.
// It refuses spellings such as 01/02/2024, whose day and month could be either way round.
func ParseTime(text string) (time.Time, error) {
	text = strings.TrimPrefix(strings.TrimSpace(text), "'")
	if whole := strings.TrimSuffix(text, ".0"); len(whole) == len("20060102") { // pandas' float of 20240131
		text = whole
	} else if len(text) == len("20060102150405000") && strings.Trim(text, "0123456789") == "" { // BaoStock's milliseconds
		text = strings.TrimSuffix(text, "000")
	}
	for _, layout := range timeLayouts {
		if t, err := time.ParseInLocation(layout, text, Shanghai); err == nil {
			return t, nil
		}
	}
	// A Unix time, in seconds or milliseconds. No layout above has ten or thirteen digits.
	if count, err := strconv.ParseInt(text, 10, 64); err == nil && count > 0 {
		switch len(text) {
		case 10:
			return time.Unix(count, 0), nil
		case 13:
			return time.UnixMilli(count), nil
		}
	}
	if yearNotFirst.MatchString(text) {
		return time.Time{}, fmt.Errorf("%.40q leaves the order of day and month open; write it as 2024-01-31", text)
	}
	if dayCount.MatchString(text) {
		return time.Time{}, fmt.Errorf("%q looks like a spreadsheet's count of days; write it as 2024-01-31", text)
	}
	return time.Time{}, fmt.Errorf("%.40q is not a date; write it as 2024-01-31", text)
}
