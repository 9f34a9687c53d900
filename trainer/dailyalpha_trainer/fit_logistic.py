"""Fits a logistic regression by stochastic gradient descent."""

from collections.abc import Sequence

import numpy as np
from onnx import helper, numpy_helper
from sklearn.linear_model import SGDClassifier

from .days import Day
from .flat_graph import COLUMNS, SUM, flat_graph
from .job import Fitted, Job
from .pooled import measured, pool


def fit_logistic(job: Job, train: Sequence[Day], validation: Sequence[Day]) -> Fitted:
    rows, target = pool(train)
    model = SGDClassifier(
        loss="log_loss",
        alpha=job.params["l2"],
        learning_rate="invscaling",
        eta0=job.params["rate"],
        power_t=0.25,
        average=True,  # in data this noisy, the last step's weights are mostly the last few stocks'
        max_iter=job.count("epochs"),
        tol=None,
        random_state=job.seed,
    ).fit(rows.astype(np.float64), target > 0)
    graph = flat_graph(
        job.inputs,
        helper.make_node("Gemm", [COLUMNS, "linear/weights", "linear/bias"], [SUM]),
        numpy_helper.from_array(model.coef_.T.astype(np.float32), "linear/weights"),
        numpy_helper.from_array(model.intercept_.astype(np.float32), "linear/bias"),
        sigmoid=True,
    )
    return measured(graph, lambda rows: model.predict_proba(rows)[:, 1], validation, job.count("epochs"))
