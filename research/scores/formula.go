package scores

import (
	"context"
	"fmt"
	"slices"

	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/formula"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/service"
)

func (l Loader) fromFormula(ctx context.Context, set *Set, text string) error {
	set.Name = text
	var compiler formula.Compiler
	compiled, err := compiler.Compile(text, nil)
	if err != nil {
		return fmt.Errorf("the formula: %w", err)
	}
	program := compiler.Program([]formula.Output{{Name: "the formula", Formula: compiled}})
	if program.Lookback > formula.MaxLookback {
		return fmt.Errorf("the formula reads %d days, more than the limit of %d; shorten it", program.Lookback, formula.MaxLookback)
	}
	history, err := service.LoadHistory(l.Workspace)
	if err != nil {
		return err
	}
	days, err := l.days(ctx, history, market.MaxDate)
	if err != nil {
		return err
	}
	sweep := &service.Sweep{History: history, Universe: l.Settings.Universe, From: days[0], To: days[len(days)-1], Wanted: days.Has}
	evaluate := func(universes []features.Universe) error {
		results := make([]formula.Day, len(universes))
		err := program.Evaluate(history.Panel, universes, program.Lookback, func(i int, day formula.Day) error {
			results[i] = day
			results[i].Columns = [][]float64{slices.Clone(day.Columns[0])}
			return nil
		})
		for i := 0; err == nil && i < len(results); i++ {
			set.add(universes[i].Date, universes[i].Symbols, results[i].Columns[0])
			sweep.Note(slices.Concat(results[i].Degraded, program.Absences(results[i])))
		}
		return err
	}
	err = sweep.Months(ctx, service.Reach{Back: program.Lookback, Inputs: program.Inputs}, func(month []features.Universe) error {
		defer l.report(len(days.Between(0, month[len(month)-1].Date)), len(days))
		return sweep.Together(month, evaluate)
	})
	set.Notes = sweep.Caveats()
	return err
}
