package engine

import (
	"slices"

	"github.com/dailyalpha/dailyalpha/aggregate"
	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/features/styles"
	"github.com/dailyalpha/dailyalpha/market/run"
)

// vote fills in the run's models and its columns, before standardising.
func (s *Scorer) vote(r *run.Run, view View, signal Signal, opinions []opinion) error {
	var voters []opinion
	var names []string
	for _, o := range opinions {
		if !o.counts() {
			degrade(r, run.ModelLeftOut, "%s: %v", o.model, o.err)
			continue
		}
		voters, names = append(voters, o), append(names, o.model)
		for _, d := range o.degraded {
			degrade(r, d.Reason, "%s", d.Detail)
		}
	}
	standings := make([]aggregate.Standing, len(voters))
	if signal.weighsByIC() {
		known := view.Date
		if view.Kind == run.Preview { // the label that ends today is not known before the close
			known--
		}
		var whole bool
		var err error
		if standings, whole, err = s.standings(view.Panel, signal, names, known); err != nil {
			return err
		}
		if !whole {
			degrade(r, run.ShortHistory, "the vote lacks ICs that need earlier or missing bars")
		}
	}
	weights := aggregate.Weights(standings, signal.MinICs)
	var scores, spreads, deviations [][]float64
	var forecasters []aggregate.Standing
	r.ModelScores = map[string][]float64{}
	for m, o := range voters {
		r.Models = append(r.Models, run.Model{
			Name: o.model, Version: o.version.FirstDate, Bundle: o.version.Hash, Starter: o.version.Starter,
			Shadow: signal.Shadow, Weight: weights[m], ICIR: standings[m].ICIR, ICs: standings[m].ICs,
		})
		r.ModelScores[o.model] = o.scores
		scores, spreads = append(scores, o.scores), append(spreads, o.spread)
		if o.deviation != nil {
			deviations, forecasters = append(deviations, o.deviation), append(forecasters, standings[m])
		}
	}
	r.Scores, r.Spread = aggregate.WeightedSum(scores, weights), aggregate.WeightedSum(spreads, weights)
	if deviations != nil {
		r.Deviation = aggregate.WeightedSum(deviations, aggregate.Weights(forecasters, signal.MinICs))
	}
	return nil
}

func neutralise(r *run.Run, p *panel.Panel, u features.Universe, against []string) error {
	if len(against) == 0 {
		return nil
	}
	var exposures [][]float64
	if slices.Contains(against, config.Styles) {
		_, columns, degraded, err := styles.Exposures(p, u)
		if err != nil {
			return err
		}
		exposures = columns
		for _, d := range degraded {
			degrade(r, d.Reason, "%s", d.Detail)
		}
	}
	if lacking := features.Neutralise(r.Scores, p, u, against, exposures...); lacking > 0 {
		degrade(r, run.NoExposures, "%d stocks lack an industry or a share count", lacking)
	}
	return nil
}
