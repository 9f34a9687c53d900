package market

// Minutes of the day, in Shanghai, at which the sessions start and end.
const (
	auctionEnd     = 9*60 + 25
	morningOpen    = 9*60 + 30
	morningClose   = 11*60 + 30
	afternoonOpen  = 13 * 60
	afternoonClose = 15 * 60
)

// SessionMinutes is the length of a day's continuous trading.
const SessionMinutes = 240

// MinutesTraded returns how many minutes of continuous trading lie before a Unix time, on its own day:
// 0 for the opening auction, 120 at 11:30 and 240 at the close. ok is false outside the sessions.
func MinutesTraded(seconds int64) (minutes int, ok bool) {
	minute := int((seconds + shanghaiOffset) % secondsADay / 60)
	switch {
	case minute >= auctionEnd && minute <= morningClose:
		return max(0, minute-morningOpen), true
	case minute >= afternoonOpen && minute <= afternoonClose:
		return morningClose - morningOpen + minute - afternoonOpen, true
	}
	return 0, false
}

// BarEnd is the inverse of MinutesTraded: the Unix time at which that many minutes of d have been traded.
func BarEnd(d Date, minutes int) int64 {
	if minutes > morningClose-morningOpen {
		minutes += afternoonOpen - morningClose
	}
	return d.Open().Unix() + int64(minutes)*60
}
