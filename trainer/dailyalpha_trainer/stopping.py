"""The figure that chooses the best epoch or number of trees. Reported metrics come from the engine."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from .days import Day


class RankIC:
    """The mean over days of Spearman's correlation with the target. Ties share their mean rank."""

    def __init__(self, days: Iterable[Day]) -> None:
        self._targets = [_unit_ranks(day.target) for day in days]

    def __call__(self, scores: Iterable[NDArray[np.floating]]) -> float:
        """Take one array a day. A constant day counts as 0; any score that is not finite gives NaN."""
        daily = [
            float(_unit_ranks(score) @ target) if np.isfinite(score).all() else np.nan
            for score, target in zip(scores, self._targets, strict=True)
        ]
        return float(np.mean(daily))


def _unit_ranks(values: NDArray[np.floating]) -> NDArray[np.float64]:
    _, group, counts = np.unique(values, return_inverse=True, return_counts=True)
    ranks: NDArray[np.float64] = (np.cumsum(counts) - counts / 2)[group] - len(values) / 2
    length = float(np.linalg.norm(ranks))
    return ranks / length if length > 0 else ranks
