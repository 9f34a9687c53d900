"""Gradient descent, one day a step."""

from collections.abc import Sequence

import numpy as np
import torch

from .days import Day
from .job import Job
from .network import Turn

_WARM_UP = 0.05  # of the steps


class Descent:
    """AdamW for each turn. Annealing raises the rate from 0 and then lowers it in a line, to reach 0 at the end."""

    def __init__(self, job: Job, turns: Sequence[Turn], steps: int, rate: float) -> None:
        self._job, self._turns, self._steps, self._rate, self._step = job, turns, steps, rate, 0
        self._random = np.random.default_rng(job.seed)
        self._optimisers = [
            torch.optim.AdamW(turn.parameters, weight_decay=job.params["weight_decay"], fused=True) for turn in turns
        ]

    def run(self, days: Sequence[Day]) -> float:
        """Take a step on each day, in a random order, and return the mean loss of the last turn."""
        order = self._random.permutation(len(days)).tolist()
        return float(np.mean([self._take(days[i].sample(self._random, self._job.count("stocks"))) for i in order]))

    def _take(self, day: Day) -> float:
        device = self._turns[0].parameters[0].device
        *inputs, target = (torch.from_numpy(array).to(device) for array in [*day.inputs(), day.target])
        done = (self._step + 0.5) / self._steps
        share = min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP)) if self._job.count("anneal") else 1
        for turn, optimiser in zip(self._turns, self._optimisers, strict=True):
            if self._step % turn.every == 0:
                loss = turn.loss(inputs, target)
                optimiser.zero_grad()
                torch.autograd.backward(loss, inputs=turn.parameters)
                torch.nn.utils.clip_grad_norm_(turn.parameters, 3.0, foreach=True)
                optimiser.param_groups[0]["lr"] = self._rate * share
                optimiser.step()
        self._step += 1
        return loss.item()
