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

// usualVolume is the share of a day's volume that has traded after so many minutes. The quarter hours are those of
// 400 Shanghai stocks over 300 days from January 2025; the first minutes follow the whole market on 2024-03-15.
var usualVolume = []struct {
	minutes int
	share   float64
}{
	{0, 0.011}, {1, 0.043}, {5, 0.107}, {15, 0.219}, {30, 0.328}, {45, 0.407}, {60, 0.467}, {75, 0.519}, {90, 0.562},
	{105, 0.600}, {120, 0.637}, {135, 0.687}, {150, 0.727}, {165, 0.767}, {180, 0.804}, {195, 0.844}, {210, 0.882},
	{225, 0.930}, {SessionMinutes, 1},
}

// UsualVolumeShare returns the share of a day's volume that has usually traded after so many minutes of
// continuous trading, the opening auction included. It is exactly 1 at the close.
func UsualVolumeShare(minutes int) float64 {
	for i, next := range usualVolume[1:] {
		if last := usualVolume[i]; minutes < next.minutes {
			return last.share + (next.share-last.share)*float64(minutes-last.minutes)/float64(next.minutes-last.minutes)
		}
	}
	return 1
}
