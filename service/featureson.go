package service

import (
	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/engine"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/market"
)

// FeaturesOn loads what a set reads for one day, and computes it.
func (h *History) FeaturesOn(day market.Date, set features.Set, rules config.Universe) (u features.Universe, values features.Values, err error) {
	if err := h.Cover(day, day, ReachOf(engine.NeedsOfSet(set))); err != nil {
		return u, values, err
	}
	if _, err := h.Panel.Days(day, 1); err != nil {
		return u, values, err
	}
	if u, err = features.UniverseOn(h.Panel, day, rules); err != nil {
		return u, values, err
	}
	values, err = features.ComputeOne(set, h.Panel, u)
	return u, values, err
}
