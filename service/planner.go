package service

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/market/target"
	"github.com/dailyalpha/dailyalpha/portfolio"
	"github.com/dailyalpha/dailyalpha/portfolio/strategies"
	"github.com/dailyalpha/dailyalpha/portfolio/targets"
	"github.com/dailyalpha/dailyalpha/sink"
	"github.com/dailyalpha/dailyalpha/store"
)

// errOvertaken says that targets were not stored, because their final or the holdings changed while they were being made.
var errOvertaken = errors.New("the data changed meanwhile")

// planner makes and stores targets, for both drivers. It reads only the workspace, into a history of its own, so the
// same stored finals and holdings give the same targets, and scoring shares nothing with it.
type planner struct {
	Setup
	mandates []targets.Mandate // by name
	sinks    []string
}

func newPlanner(setup Setup, sinks []sink.Targets) *planner {
	settings := setup.Settings
	p, maker := &planner{Setup: setup}, strategies.NewMaker(settings.Portfolio.Costs)
	for _, name := range slices.Sorted(maps.Keys(settings.Targets.Accounts)) {
		account := settings.Targets.Accounts[name]
		strategy, _ := strategies.On(settings.Portfolio.Strategies[account.Strategy], account.Index)
		trader := portfolio.Trader{Strategy: maker.Make(strategy), Rebalance: strategy.Rebalance, Costs: settings.Portfolio.Costs}
		p.mandates = append(p.mandates, targets.Mandate{Name: name, Account: account, Trader: trader})
	}
	for _, to := range sinks {
		p.sinks = append(p.sinks, to.Name())
	}
	return p
}

// follows reports whether some account follows the finals of a slot.
func (p *planner) follows(slot store.Slot) bool {
	return slices.ContainsFunc(p.mandates, func(m targets.Mandate) bool { return slot == finalSlot(m.Signal, slot.Date) })
}

// inputsOf says how far a workspace has come with some datasets. Unlike their files, compacting does not change it.
func (p *planner) inputsOf(m *store.Manifest, schemas ...*dataset.Schema) string {
	state := fmt.Sprint(m.Imports)
	for _, schema := range schemas {
		state += fmt.Sprint(m.Feed.Offsets[p.Settings.Kafka.TopicPrefix+schema.Name])
	}
	return state
}

// plan stores the targets of some finals, in order of date, and tells of each set and whether it is new.
// A set that cannot be made is stored as blocked, so that no earlier one stands in its place. unread is an error
// from reading the workspace that has blocked one, and which another attempt may not meet.
func (p *planner) plan(ctx context.Context, snapshot *store.Snapshot, finals []store.Slot, told func(_ target.Publication, isNew bool)) (unread, err error) {
	source := &targetSource{snapshot: snapshot, holdings: map[string]*dataset.Table{}}
	for _, slot := range slices.Compact(slices.SortedFunc(slices.Values(finals), byDate)) {
		final := snapshot.Latest(slot)
		for _, m := range p.mandates {
			if m.Signal != slot.Signal {
				continue
			}
			set := source.targets(m, *final)
			if err := p.store(ctx, snapshot, set, told); err != nil {
				return nil, err
			}
		}
	}
	if len(snapshot.TargetsDue) > 0 {
		_, err = p.Workspace.Update(func(m *store.Manifest) {
			m.TargetsDue = slices.DeleteFunc(m.TargetsDue, func(slot store.Slot) bool {
				return slices.Contains(finals, slot) && m.Latest(slot).RunID == snapshot.Latest(slot).RunID
			})
		})
	}
	return source.unread, err
}

// store commits a set by itself, so that no account waits for another's optimiser.
func (p *planner) store(ctx context.Context, from *store.Snapshot, set *target.Set, told func(target.Publication, bool)) error {
	tx, slot, isNew := p.Workspace.Begin(), store.TargetsSlot(set.Account, set.Date), true
	defer tx.Discard()
	tx.Require(func(m *store.Manifest) error {
		if m.Latest(finalSlot(set.Signal, set.Date)).RunID != set.RunID || p.inputsOf(m, dataset.Holdings) != p.inputsOf(&from.Manifest, dataset.Holdings) {
			return errOvertaken
		}
		before := m.Targets.Latest(slot)
		isNew = before == nil || before.RunID != set.ID
		return ctx.Err()
	})
	if err := tx.PublishTargets(set, p.sinks); err != nil {
		return err
	}
	after, err := tx.Commit()
	if err != nil {
		return fmt.Errorf("storing %s: %w", describe(slot), err)
	}
	latest := after.Targets.Latest(slot)
	told(target.Publication{PublishedAt: latest.At, Replaces: latest.Replaces, Set: set}, isNew)
	return nil
}

func finalSlot(signal string, day market.Date) store.Slot {
	return store.Slot{Signal: signal, Date: day, Kind: run.Final}
}
