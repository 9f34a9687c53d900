"""The fit loop for networks: one day a batch, keeping the best validation epoch."""

import copy
import math
import os
import time
from collections.abc import Sequence

import numpy as np
import torch

from .days import Day
from .export_network import export_network
from .job import Fitted, Floats, Job, JobError
from .losses import pearson_loss
from .networks import Network, build
from .stopping import RankIC


def fit_network(job: Job, train: Sequence[Day], validation: Sequence[Day]) -> Fitted:
    device = _prepare(job)
    network = build(job.kind, job.inputs, job.params).to(device)
    optimiser = torch.optim.AdamW(network.parameters(), lr=job.params["rate"], weight_decay=job.params["weight_decay"])
    shuffler = np.random.default_rng(job.seed)
    rank_ic = RankIC(validation)

    best, best_epoch, best_state = -math.inf, 0, {}
    for epoch in range(1, job.count("epochs") + 1):
        started = time.monotonic()
        correlation = _train_epoch(network, optimiser, [train[index] for index in shuffler.permutation(len(train))])
        figure = rank_ic(predict(network, day.inputs) for day in validation)
        if not math.isfinite(figure):
            raise JobError(f"training diverged in epoch {epoch}; lower the parameter rate")
        job.log(
            f"epoch {epoch} on {device.type}: training IC {correlation:.4f}, "
            f"validation RankIC {figure:.4f}, {time.monotonic() - started:.0f} s"
        )
        if figure > best:
            best, best_epoch, best_state = figure, epoch, copy.deepcopy(network.state_dict())
        elif epoch - best_epoch >= job.count("patience"):
            break

    network.load_state_dict(best_state)
    _standardise(network, validation)
    network.cpu()
    return Fitted(export_network(network, job.inputs), lambda inputs: predict(network, inputs), best, best_epoch)


def predict(network: Network, inputs: Sequence[Floats]) -> Floats:
    network.eval()
    with torch.no_grad():
        score: Floats = network(*(_tensor(network, each) for each in inputs)).cpu().numpy()
    return score


def _prepare(job: Job) -> torch.device:
    """Make the fit repeatable, and choose where it runs."""
    os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")  # cuBLAS repeats itself only with this.
    torch.use_deterministic_algorithms(True)
    torch.utils.deterministic.fill_uninitialized_memory = False  # type: ignore[attr-defined]
    torch.backends.cudnn.allow_tf32 = False
    torch.set_num_threads(job.threads)
    torch.manual_seed(job.seed)
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def _train_epoch(network: Network, optimiser: torch.optim.Optimizer, days: Sequence[Day]) -> float:
    network.train()
    total = 0.0
    for day in days:
        score = network(*(_tensor(network, each) for each in day.inputs))
        loss = pearson_loss(score, _tensor(network, day.target))
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 3.0)
        optimiser.step()
        total -= loss.item()
    return total / len(days)


def _standardise(network: Network, days: Sequence[Day]) -> None:
    """Scale the head so that a usual day's scores have mean 0 and deviation 1.

    A correlation loss leaves the scale free, and the engine averages seeds: the widest would outvote the rest.
    """
    scores = [predict(network, day.inputs) for day in days]
    mean = float(np.mean([score.mean() for score in scores]))
    deviation = float(np.mean([score.std() for score in scores]))
    if all(score.min() == score.max() for score in scores):
        raise JobError("the network gives every stock the same score; check the inputs, or lower the parameter rate")
    with torch.no_grad():
        network.head.weight.div_(deviation)
        network.head.bias.sub_(mean).div_(deviation)


def _tensor(network: Network, array: Floats) -> torch.Tensor:
    return torch.tensor(array, device=network.head.weight.device)
