"""python -m dailyalpha_trainer JOB RESULT: runs the job in one JSON file and writes the outcome to another."""

import json
import sys
from pathlib import Path
from typing import Any

from .days import map_days
from .job import Job, JobError
from .seed_files import write_seed


def run(job: Job) -> dict[str, Any]:
    """Fit one seed, write its files and return its entry for the manifest."""
    train, validation = map_days(job.train, job.inputs), map_days(job.validation, job.inputs)
    # Only one of the two libraries is loaded: each is slow to import and brings its own OpenMP.
    if job.kind == "gbdt":
        from .fit_trees import fit_trees

        fitted = fit_trees(job, train, validation)
    else:
        from .fit_network import fit_network

        fitted = fit_network(job, train, validation)
    job.log(f"kept round {fitted.best_round}, validation RankIC {fitted.validation_rank_ic:.4f}")
    entry = write_seed(job.out, job.seed, fitted.graph, fitted.predict, job.inputs)
    return entry | {"validation_rank_ic": fitted.validation_rank_ic, "best_round": fitted.best_round}


def main(job_file: str, result_file: str) -> int:
    result: dict[str, Any]
    try:
        result = {"seed": run(Job.read(Path(job_file)))}
    except (JobError, OSError) as error:
        result = {"error": str(error)}
    Path(result_file).write_text(json.dumps(result), encoding="utf-8")
    return 1 if "error" in result else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
