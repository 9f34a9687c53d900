"""The fit loop for networks, which keeps the best validation epoch, or without validation days the last."""

import copy
import math
import os
import time
from collections.abc import Sequence

import numpy as np
import torch

from .classifier import Classifier
from .days import Day
from .descent import Descent
from .export_network import export_network
from .factor_vae import FactorVAE
from .job import Fitted, Floats, Job, JobError
from .network import Network
from .rankers import Ranker, build_ranker
from .stopping import RankIC
from .unseen import without_unseen
from .vae_variants import Adversarial, Regimes

_VAES = {"vae": FactorVAE, "vae_market": FactorVAE, "vae_adversarial": Adversarial, "vae_regimes": Regimes}
_FINE_TUNING_RATE = 0.1  # of the job's
_DAYS_TO_MEASURE_SCALE = 20


def fit_network(job: Job, train: Sequence[Day], validation: Sequence[Day]) -> Fitted:
    device = _prepare(job)
    build = Classifier if job.kind == "dense" else _VAES.get(job.kind)
    network: Network = build(job.inputs, job.params) if build else build_ranker(job.kind, job.inputs, job.params)
    best_epoch = _train(job, network.to(device), train, validation)
    if isinstance(network, Regimes):
        _fine_tune(job, network, train)
    if isinstance(network, Ranker):
        _standardise(network, validation or train[-_DAYS_TO_MEASURE_SCALE:])
    figure = _rank_ic(network, validation) if validation else 0
    network = without_unseen(network.cpu(), train)
    graph = export_network(network, job.inputs)
    return Fitted(graph, lambda inputs: predict(network, inputs), figure, best_epoch, network.stocks_interact)


def predict(network: Network, inputs: Sequence[Floats]) -> list[Floats]:
    device = next(network.parameters()).device
    with torch.no_grad():
        outputs = network.eval()(*(torch.from_numpy(each).to(device) for each in inputs))
    return [output.cpu().numpy() for output in outputs]


def _prepare(job: Job) -> torch.device:
    """Make the fit repeatable, and choose where it runs."""
    os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")  # cuBLAS repeats itself only with this.
    torch.use_deterministic_algorithms(True)
    torch.utils.deterministic.fill_uninitialized_memory = False  # type: ignore[attr-defined]
    torch.backends.cudnn.allow_tf32 = False
    torch.set_num_threads(1)
    torch.manual_seed(job.seed)
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def _train(job: Job, network: Network, train: Sequence[Day], validation: Sequence[Day]) -> int:
    """Leave the network as the epoch that is kept left it, and return that epoch."""
    epochs = job.count("epochs")
    descent = Descent(job, network.turns(), epochs * len(train), job.params["rate"])
    best, best_epoch, best_state = -math.inf, 0, {}
    for epoch in range(1, epochs + 1):
        started = time.monotonic()
        network.train()
        loss = descent.run(train)
        figure = _rank_ic(network, validation) if validation else epoch
        if not math.isfinite(loss + figure):
            raise JobError(f"training diverged in epoch {epoch}; lower the parameter rate")
        validated = f", validation RankIC {figure:.4f}" if validation else ""
        job.log(f"epoch {epoch}: loss {loss:.4f}{validated}, {time.monotonic() - started:.0f} s")
        if figure > best:
            best, best_epoch, best_state = figure, epoch, copy.deepcopy(network.state_dict())
        elif epoch - best_epoch >= job.count("patience"):
            break
    network.load_state_dict(best_state)
    return best_epoch


def _rank_ic(network: Network, days: Sequence[Day]) -> float:
    return RankIC(days)(predict(network, day.inputs())[0] for day in days)


def _fine_tune(job: Job, network: Regimes, days: Sequence[Day]) -> None:
    """Give each regime's copy more steps, on days drawn in proportion to that regime's weight."""
    random, steps = np.random.default_rng(job.seed), job.count("regime_steps")
    weights = np.array([day.mapped[network.weights_at][1].ravel() for day in days], np.float64)
    turns = network.split()
    # Batch norm keeps the statistics of all regimes, or each copy would take its last few days' for the usual ones.
    network.eval()
    for turn, weight in zip(turns, weights.T, strict=True):
        if weight.sum() >= 1:  # a regime that the history hardly has keeps the base model
            drawn = random.choice(len(days), steps, p=weight / weight.sum()).tolist()
            Descent(job, [turn], steps, _FINE_TUNING_RATE * job.params["rate"]).run([days[i] for i in drawn])


def _standardise(network: Ranker, days: Sequence[Day]) -> None:
    """Scale the head so that a usual day's scores have mean 0 and deviation 1.

    A correlation loss leaves the scale free, and the engine averages seeds: the widest would outvote the rest.
    """
    scores = [predict(network, day.inputs())[0] for day in days]
    if all(score.min() == score.max() for score in scores):
        raise JobError("the network gives every stock the same score; check the inputs, or lower the parameter rate")
    network.standardise(float(np.mean([s.mean() for s in scores])), float(np.mean([s.std() for s in scores])))
