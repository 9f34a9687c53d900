package market

// DaysAYear is the usual number of trading days in a year of A-shares.
const DaysAYear = 243
