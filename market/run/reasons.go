package run

// Reasons lists the reasons for degradation, for the settings that name one.
var Reasons = []Reason{
	LowCoverage, MissingBars, NoAmount, NoSTFlags, NoListingDate, FromMinuteBars,
	ShortHistory, BrokenHistory, AbsentInput, StaleSeries, ModelLeftOut, NoExposures,
}
