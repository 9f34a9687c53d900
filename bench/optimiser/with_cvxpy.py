"""Solves each rebalance on standard input with cvxpy and Clarabel, and checks the answer that came with it."""

import json
import sys
import time
from typing import Any

import cvxpy as cp  # type: ignore[import-not-found]
import numpy as np
import scipy.sparse
from numpy.typing import NDArray

Vector = NDArray[np.float64]

# Returns are in per cent for the solver, whose tolerances are absolute.
PER_CENT = 100.0


class Rebalance:
    def __init__(self, question: dict[str, Any]) -> None:
        def column(name: str) -> Vector:
            return np.array([stock[name] for stock in question["Stocks"]], dtype=float)

        limits = question["Limits"]
        self.alpha, self.held, self.benchmark = column("Alpha"), column("Held"), column("Benchmark")
        self.floor, self.ceiling, self.specific = column("Floor"), column("Ceiling"), column("SpecificVariance")
        self.buy_cost, self.sell_cost = question["BuyCost"], question["SellCost"]
        self.covariance = np.array(question["Covariance"])
        industries, styles = question["Industries"], question["Styles"]
        in_industry = column("Industry") == np.arange(len(industries))[:, None]
        self.exposures = scipy.sparse.csr_array(np.vstack([in_industry, *question["Exposures"]]).astype(float))

        self.names = [stock["Name"] for stock in question["Stocks"]]
        self.factors = [("industry", name) for name in industries] + [("style", name) for name in styles]
        self.factor_high = np.array([limits["Industry"]] * len(industries) + [limits["Style"]] * len(styles), float)
        self.factor_low = -self.factor_high
        self.stock_high = np.full(len(self.names), float(limits["Stock"]))
        self.stock_low = -self.stock_high
        self.limits = {
            "budget": question["Budget"],
            "turnover": limits["Turnover"],
            "tracking error": limits["TrackingError"],
            "members": limits["Members"],
        }

    def relax(self, limit: str, name: str, to: float) -> None:
        if limit in self.limits:
            self.limits[limit] = to
        elif limit != "stock":
            (self.factor_high if to > 0 else self.factor_low)[self.factors.index((limit, name))] = to
        elif name:
            (self.stock_high if to > 0 else self.stock_low)[self.names.index(name)] = to
        else:
            self.stock_low[:], self.stock_high[:] = -to, to

    def span(self) -> tuple[Vector, Vector]:
        return (
            np.maximum(self.floor, self.benchmark + self.stock_low),
            np.minimum(self.ceiling, self.benchmark + self.stock_high),
        )

    def solve(self) -> Any:
        """The factor form: exposures are variables of their own, so no matrix is stocks by stocks."""
        low, high = self.span()
        weights, factors = cp.Variable(len(low)), cp.Variable(len(self.factors))
        active = weights - self.benchmark
        values, vectors = np.linalg.eigh(self.covariance)
        root = (vectors * np.sqrt(values.clip(0))).T
        risk = cp.hstack([root @ factors, cp.multiply(np.sqrt(self.specific), active)])
        # Only the stocks that are held need an absolute value: the rest can only be bought.
        held, fresh = np.flatnonzero(self.held > 0), np.flatnonzero(self.held == 0)
        traded = cp.norm1(weights[held] - self.held[held]) + cp.sum(weights[fresh])
        net = self.limits["budget"] - self.held.sum()
        cost = self.buy_cost * (traded + net) / 2 + self.sell_cost * (traded - net) / 2
        capped = np.flatnonzero(high < self.limits["budget"])
        constraints = [
            cp.sum(weights) == self.limits["budget"],
            weights >= low,
            weights[capped] <= high[capped],
            factors == self.exposures @ active,
            factors >= self.factor_low,
            factors <= self.factor_high,
            cp.norm2(risk) <= self.limits["tracking error"],
        ]
        if self.limits["turnover"] >= 0:
            constraints.append(traded <= self.limits["turnover"])
        if self.limits["members"] > 0:
            constraints.append((self.benchmark > 0) @ weights >= self.limits["members"])
        problem = cp.Problem(cp.Maximize(PER_CENT * (self.alpha @ active - cost)), constraints)
        problem.solve(solver=cp.CLARABEL)
        return problem

    def objective(self, weights: Vector) -> float:
        trades = weights - self.held
        cost = self.buy_cost * trades.clip(0).sum() + self.sell_cost * (-trades).clip(0).sum()
        return float(self.alpha @ (weights - self.benchmark) - cost)

    def breach(self, weights: Vector) -> float:
        low, high = self.span()
        active = weights - self.benchmark
        factors = self.exposures @ active
        breaches = [
            *(low - weights),
            *(weights - high),
            *(self.factor_low - factors),
            *(factors - self.factor_high),
            abs(weights.sum() - self.limits["budget"]),
            np.sqrt(factors @ self.covariance @ factors + self.specific @ active**2) - self.limits["tracking error"],
            self.limits["members"] - weights[self.benchmark > 0].sum(),
        ]
        if self.limits["turnover"] >= 0:
            breaches.append(np.abs(weights - self.held).sum() - self.limits["turnover"])
        return float(np.max(breaches))


def judge(question: dict[str, Any]) -> dict[str, Any]:
    rebalance, relaxations = Rebalance(question), question["Answer"]["Relaxations"] or []
    unrelaxed = rebalance.solve().status if relaxations else ""
    for relaxation in relaxations:
        rebalance.relax(relaxation["Limit"], relaxation["Name"], relaxation["To"])
    wall, processor = time.perf_counter(), time.process_time()
    problem = rebalance.solve()
    wall, processor = time.perf_counter() - wall, time.process_time() - processor
    ours = np.array(question["Answer"]["Weights"])
    return {
        "Seconds": processor,
        "SolverSeconds": problem.solver_stats.solve_time * processor / wall,  # Clarabel reads the wall clock
        "Status": problem.status,
        "Unrelaxed": unrelaxed,
        "Objective": problem.value / PER_CENT if np.isfinite(problem.value) else 0,
        "OurObjective": rebalance.objective(ours),
        "Breach": rebalance.breach(ours),
    }


if __name__ == "__main__":
    json.dump([judge(json.loads(line)) for line in sys.stdin], sys.stdout)
