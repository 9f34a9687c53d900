"""python -m dailyalpha_trainer: fits each job that comes as a line of JSON, and prints its outcome after a mark."""

import importlib
import json
import sys
from pathlib import Path
from typing import Any

from .days import map_days
from .job import Job, JobError
from .seed_files import write_seed

RESULT_MARK = "dailyalpha-result: "

# The module, and the function of the same name, for each kind that is not a network.
_FITS = {"gbdt": "fit_trees", "logistic": "fit_logistic", "xgboost": "fit_xgboost", "forest": "fit_forest"}


def run(job: Job, out: Path) -> dict[str, Any]:
    """Fit one seed, write its files and return what the manifest needs."""
    train, validation = map_days(job.train, job.inputs), map_days(job.validation, job.inputs)
    # Only one of the libraries is loaded: each is slow to import and brings its own OpenMP.
    name = _FITS.get(job.kind, "fit_network")
    fit = getattr(importlib.import_module(f".{name}", __package__), name)
    return write_seed(out, job, fit(job, train, validation))


def main() -> None:
    for line in sys.stdin.buffer:
        request = json.loads(line)
        try:
            result = run(Job.parse(request), Path(request["out"]))
        except (JobError, OSError) as error:
            result = {"error": str(error)}
        print(RESULT_MARK + json.dumps(result), flush=True)


if __name__ == "__main__":
    main()
