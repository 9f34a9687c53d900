package scores

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/formula"
	"github.com/dailyalpha/dailyalpha/features/panel"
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
	var evaluate func(universes []features.Universe) error
	evaluate = func(universes []features.Universe) error {
		results := make([]formula.Day, len(universes))
		err := program.Evaluate(history.Panel, universes, program.Lookback, func(i int, day formula.Day) error {
			results[i] = day
			results[i].Columns = [][]float64{slices.Clone(day.Columns[0])}
			return nil
		})
		switch half := len(universes) / 2; {
		case err == nil:
			for i, u := range universes {
				set.add(u.Date, u.Symbols, results[i].Columns[0])
				sweep.Note(slices.Concat(results[i].Degraded, program.Absences(results[i])))
			}
		case !errors.Is(err, panel.ErrHistory):
			return err
		case half > 0: // the other days may be whole
			return errors.Join(evaluate(universes[:half]), evaluate(universes[half:]))
		default:
			sweep.LeftOut = append(sweep.LeftOut, err)
		}
		l.report(len(days.Between(0, universes[len(universes)-1].Date)), len(days))
		return nil
	}
	err = sweep.Months(ctx, service.Reach{Back: program.Lookback, Inputs: program.Inputs}, evaluate)
	set.Notes = sweep.Caveats()
	return err
}
