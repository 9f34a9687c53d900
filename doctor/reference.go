package doctor

import (
	"maps"
	"slices"
	"strings"

	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/store"
)

const reference = "reference"

// shelfLives says how many calendar days a dataset may end before the bars do: well over the time between its updates.
var shelfLives = []struct {
	schema *dataset.Schema
	days   market.Date
}{
	{dataset.Names, 180}, {dataset.Industries, 400}, {dataset.ShareCounts, 120}, {dataset.IndexWeights, 75},
	{dataset.Fundamentals, 200}, {dataset.Exposures, 45}, {dataset.IndexStates, 15}, {dataset.OptionQuotes, 15},
}

// remedies says what mends each way in which the data can degrade a run.
var remedies = map[run.Reason]string{
	run.NoSTFlags:     "import names, or bars with an st column, or ST stocks are scored too",
	run.NoListingDate: "import securities, or a stock's first bar stands in for its listing",
	run.NoAmount:      "import the bars with their amount",
	run.ShortHistory:  "import earlier bars",
	run.BrokenHistory: "import the bars that are missing",
	run.AbsentInput:   "import it, or it enters as its mean",
	run.StaleSeries:   "import index_states up to the last bar, or it enters as its mean",
	run.NoExposures:   "import industries and share_counts",
}

func (d Doctor) checkReference(snapshot *store.Snapshot, last *latest) (findings []Finding) {
	u, err := features.UniverseOn(last.Panel, last.date, d.Settings.Universe)
	if err != nil {
		findings = append(findings, FromError(reference, Failure, err))
	}
	for _, degraded := range u.Degraded {
		findings = append(findings, found(reference, Warning, "on %s, %s", last.date, degraded.Detail).advise("%s", remedies[degraded.Reason]))
	}
	for _, name := range slices.Sorted(maps.Keys(d.Settings.Signals)) {
		if lacking := features.NewNeutraliser(last.Panel, u, d.Settings.Signals[name].Neutralise).Lacking; lacking > 0 {
			findings = append(findings, found(reference, Warning, "%d stocks lack the industry or share count that %s is neutralised against", lacking, name).
				advise("%s", remedies[run.NoExposures]))
		}
	}
	if end := endOf(snapshot, dataset.Calendar); end == 0 {
		findings = append(findings, found(reference, Warning, "there is no calendar").advise("import one, or a holiday cannot be told from a feed that is down"))
	} else if end <= last.date {
		findings = append(findings, found(reference, Warning, "the calendar ends on %s", end).advise("import the exchange's next year"))
	}
	var current, absent []string
	for _, shelf := range shelfLives {
		switch name, end := shelf.schema.Name, endOf(snapshot, shelf.schema); {
		case end == 0:
			absent = append(absent, name)
		case last.date-end > shelf.days:
			findings = append(findings, found(reference, Warning, "%s ends on %s, %d days before the bars", name, end, last.date-end).advise("import what has changed since"))
		default:
			current = append(current, name)
		}
	}
	if current != nil {
		findings = append(findings, found(reference, OK, "as recent as the bars: %s", strings.Join(current, ", ")))
	}
	if absent != nil {
		findings = append(findings, found(reference, Skipped, "optional, and absent: %s", strings.Join(absent, ", ")))
	}
	return findings
}

// endOf returns a dataset's last date, or 0 if it has none.
func endOf(snapshot *store.Snapshot, schema *dataset.Schema) (end market.Date) {
	for _, piece := range snapshot.Pieces(schema) {
		end = max(end, piece.Last)
	}
	return end
}
