package dataset

var barAids = []Field{
	optional("adjust_flag", Number),    // BaoStock's: 3 is as traded
	optional("applied_factor", Number), // what the prices have been multiplied by
	optional("suspended", Flag),
	optional("trading", Flag),
}

var dailyBarAids = append([]Field{
	optional("change", Number),     // close − pre_close
	optional("pct_change", Number), // close / pre_close − 1
	optional("adj_factor", Number), // what prices as traded would be multiplied by
	optional("float_cap", Number),
	optional("turnover", Number), // volume / float_shares
	optional("total_cap", Number),
	optional("name", Text), // as it was on the day
}, barAids...)

// Aids returns the columns of a file that are not stored, but from which a dataset's own are worked out or checked.
func (s *Schema) Aids() []Field {
	switch s {
	case DailyBars:
		return dailyBarAids
	case MinuteBars:
		return barAids
	}
	return nil
}
