package run

// Reason names one way in which a run's input was incomplete.
type Reason string

// The reasons for which a run is degraded.
const (
	LowCoverage    Reason = "low_coverage"     // too few of the expected stocks have a bar
	MissingBars    Reason = "missing_bars"     // daily_status or the end-of-day marker promised bars that are absent
	NoAmount       Reason = "no_amount"        // VWAP is the mean of high, low and close
	NoSTFlags      Reason = "no_st_flags"      // ST stocks could not be left out
	NoListingDate  Reason = "no_listing_date"  // a stock's first bar stands in
	FromMinuteBars Reason = "from_minute_bars" // a final rests on bars that are not the official ones
	ShortHistory   Reason = "short_history"    // the vote lacks ICs because bars are absent
	BrokenHistory  Reason = "broken_history"   // many stocks seem to lack a bar on a day inside the window
	AbsentInput    Reason = "absent_input"     // a feature's input is absent, so it enters as its mean
	StaleSeries    Reason = "stale_series"     // a market series is stale or absent, so it enters as its mean
	ModelLeftOut   Reason = "model_left_out"   // a model is not valid yet, failed, or gave unusable scores
	NoExposures    Reason = "no_exposures"     // stocks lack the industry or size to neutralise against
)

// Degradation is a reason with its particulars.
type Degradation struct {
	Reason Reason `json:"reason"`
	Detail string `json:"detail"`
}
