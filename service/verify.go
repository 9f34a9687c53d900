package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/dailyalpha/dailyalpha/engine"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/run"
	"github.com/dailyalpha/dailyalpha/store"
)

// Verify recomputes published finals from the workspace as it is now. It publishes nothing.
type Verify struct {
	Setup
	// Without From only the last published day not after To is checked.
	From, To    market.Date
	Signals     []string
	AsPublished bool
	// Checked is told of each final.
	Checked func(Verdict)
}

// Verdict compares a published final with the one that would be published now.
type Verdict struct {
	Signal string      `json:"signal"`
	Date   market.Date `json:"date"`
	RunID  string      `json:"run_id"`
	Same   bool        `json:"same"`
	Causes []string    `json:"causes,omitempty"`
	// Of the stocks in both, how many scores differ and by how much at most; and how many are in only one.
	Changed       int     `json:"changed"`
	LargestChange float64 `json:"largest_change"`
	Added         int     `json:"added"`
	Removed       int     `json:"removed"`
}

// Run checks each chosen final. A difference is a verdict, not an error.
func (v Verify) Run(ctx context.Context) error {
	s, err := newScoring(ctx, v.Setup)
	if err != nil {
		return err
	}
	defer s.models.close()
	history, err := LoadHistory(v.Workspace)
	if err != nil {
		return err
	}
	finals := slices.DeleteFunc(Finals(history, v.From, cmp.Or(v.To, market.MaxDate), v.AsPublished), func(p store.Publication) bool {
		return len(v.Signals) > 0 && !slices.Contains(v.Signals, p.Signal)
	})
	if len(finals) == 0 {
		return errors.New(`no final of those dates and signals has been published; "dailyalpha score" publishes them`)
	}
	if v.From == 0 {
		last := finals[len(finals)-1].Date
		finals = slices.DeleteFunc(finals, func(p store.Publication) bool { return p.Date != last })
	}
	for len(finals) > 0 {
		end := finals[0].Date.MonthEnd()
		n := sort.Search(len(finals), func(i int) bool { return finals[i].Date > end })
		if err := v.checkMonth(ctx, s, history, finals[:n]); err != nil {
			return err
		}
		finals = finals[n:]
	}
	return nil
}

func (v Verify) checkMonth(ctx context.Context, s *scoring, history *History, finals []store.Publication) error {
	var days market.Calendar
	var signals []engine.Signal
	for _, p := range finals {
		days = append(days, p.Date)
		if signal, err := s.signal(p.Signal); err == nil && !slices.ContainsFunc(signals, func(other engine.Signal) bool { return other.Name == p.Signal }) {
			signals = append(signals, signal)
		}
	}
	unreadable := s.expect(history, signals, slices.Compact(days))
	for _, p := range finals {
		published, err := history.Run(p)
		if err != nil {
			return err
		}
		var now *run.Run
		signal, err := s.signal(p.Signal)
		if err == nil && unreadable != nil { // this final may not need what failed
			err = s.expect(history, []engine.Signal{signal}, market.Calendar{p.Date})
		}
		if err == nil {
			now, err = s.Score(engine.AtClose(history.Panel, p.Date), signal)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		v.Checked(compare(published, now, err))
	}
	return nil
}

func compare(published, now *run.Run, failure error) Verdict {
	v := Verdict{Signal: published.Signal, Date: published.Date, RunID: published.ID}
	if failure != nil {
		v.Causes = []string{"it cannot be recomputed: " + failure.Error()}
		return v
	}
	if v.Same = published.ID == now.ID; v.Same {
		return v
	}
	for i, symbol := range published.Symbols {
		j, found := slices.BinarySearch(now.Symbols, symbol)
		if !found {
			v.Removed++
		} else if change := math.Abs(now.Scores[j] - published.Scores[i]); change > 0 {
			v.Changed, v.LargestChange = v.Changed+1, max(v.LargestChange, change)
		}
	}
	v.Added = len(now.Symbols) - len(published.Symbols) + v.Removed
	v.Causes = causes(published, now)
	return v
}

func causes(was, now *run.Run) []string {
	if was.Definition != now.Definition { // other settings read other data and models, so no more can be told
		return []string{"settings changed: the signal or the universe is defined otherwise"}
	}
	var all []string
	if was.Sources.Data != now.Sources.Data {
		all = append(all, "data corrected")
	}
	if changes := modelChanges(was.Models, now.Models); len(changes) > 0 {
		all = append(all, changes...)
	} else if was.Sources.Models != now.Sources.Models {
		all = append(all, "model changed: an earlier version, whose ICs weigh in the vote")
	}
	if was.Sources.Arithmetic != now.Sources.Arithmetic {
		all = append(all, fmt.Sprintf("runtime changed: %s is now %s", was.Sources.Arithmetic, now.Sources.Arithmetic))
	}
	if len(all) == 0 {
		all = append(all, "unexplained: the data, models, settings and runtime are the same")
	}
	return all
}

func modelChanges(was, now []run.Model) []string {
	var names, changes []string
	for _, m := range slices.Concat(was, now) {
		names = append(names, m.Name)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if before, after := versionOf(was, name), versionOf(now, name); before != after {
			changes = append(changes, fmt.Sprintf("model changed: %s was %s and is %s", name, before, after))
		}
	}
	return changes
}

func versionOf(models []run.Model, name string) string {
	for _, m := range models {
		if m.Name == name && m.Starter {
			return fmt.Sprintf("the starter %s (%s)", m.Version, m.Bundle)
		} else if m.Name == name {
			return fmt.Sprintf("%s (%s)", m.Version, m.Bundle)
		}
	}
	return "left out"
}
