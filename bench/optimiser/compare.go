package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"

	"github.com/dailyalpha/dailyalpha/bench/internal/harness"
	"github.com/dailyalpha/dailyalpha/crosssection"
	"github.com/dailyalpha/dailyalpha/portfolio/optimise"
)

const objectiveWithin, limitsWithin, speedGoal = 1e-4, 1e-6, 10

func compare(ctx context.Context, rebalances []rebalance) error {
	if len(rebalances) == 0 {
		return errors.New("there is no rebalance between the dates; move them apart")
	}
	questions, seconds := make([]question, len(rebalances)), make([]float64, len(rebalances))
	var stocks, steps []float64
	runtime.GC()
	for i, r := range rebalances {
		start := harness.CPUSeconds()
		solution, err := optimise.Solve(r.problem)
		if err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
		seconds[i], questions[i] = harness.CPUSeconds()-start, question{Problem: r.problem, Answer: solution}
		stocks, steps = append(stocks, float64(len(r.problem.Stocks))), append(steps, float64(solution.Steps))
	}
	verdicts, err := ask(ctx, questions)
	if err != nil {
		return err
	}

	var problems []error
	var difference, breach, ours, peer, solver float64
	relaxed, ratios := 0, make([]float64, len(verdicts))
	for i, v := range verdicts {
		apart := math.Abs(v.OurObjective-v.Objective) / math.Abs(v.Objective)
		difference, breach, ratios[i] = max(difference, apart), max(breach, v.Breach), v.Seconds/seconds[i]
		ours, peer, solver = ours+seconds[i], peer+v.Seconds, solver+v.SolverSeconds
		if !strings.HasPrefix(v.Status, "optimal") || !(apart <= objectiveWithin && v.Breach <= limitsWithin) {
			problems = append(problems, fmt.Errorf("%s: %+v", rebalances[i].name, v))
		}
		if len(questions[i].Answer.Relaxations) > 0 {
			if relaxed++; !strings.HasPrefix(v.Unrelaxed, "infeasible") {
				problems = append(problems, fmt.Errorf("%s: a limit gave way, but Clarabel calls the problem %s", rebalances[i].name, v.Unrelaxed))
			}
		}
	}
	n := float64(len(verdicts))
	fmt.Printf("\n%d rebalances of %.0f to %.0f stocks, in a mean of %.0f steps; in %d the limits conflict\n",
		len(verdicts), slices.Min(stocks), slices.Max(stocks), crosssection.Mean(steps), relaxed)
	fmt.Printf("largest relative difference in the objective  %.1e (limit %.0e)\n", difference, objectiveWithin)
	fmt.Printf("largest breach of a limit                     %.1e (limit %.0e)\n", breach, limitsWithin)
	fmt.Printf("mean processor time on one thread: ours %.1f ms, cvxpy %.0f ms, of which Clarabel %.0f ms\n", 1e3*ours/n, 1e3*peer/n, 1e3*solver/n)
	fmt.Printf("%.1fx cvxpy (goal %dx), %.1fx Clarabel alone; by rebalance, median %.1fx and least %.1fx\n",
		peer/ours, speedGoal, solver/ours, crosssection.Median(ratios), slices.Min(ratios))
	return errors.Join(problems...)
}
