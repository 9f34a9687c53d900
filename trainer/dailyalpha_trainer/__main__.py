"""python -m dailyalpha_trainer JOB OUT RESULT: fits the job in a JSON file into a folder, and writes the outcome."""

import json
import sys
from pathlib import Path
from typing import Any

from .days import map_days
from .job import Job, JobError
from .seed_files import write_seed


def run(job: Job, out: Path) -> dict[str, Any]:
    """Fit one seed, write its files and return what the manifest needs."""
    train, validation = map_days(job.train, job.inputs), map_days(job.validation, job.inputs)
    # Only one of the libraries is loaded: each is slow to import and brings its own OpenMP.
    if job.kind == "gbdt":
        from .fit_trees import fit_trees

        fitted = fit_trees(job, train, validation)
    else:
        from .fit_network import fit_network

        fitted = fit_network(job, train, validation)
    return write_seed(out, job, fitted)


def main(job_file: str, out: str, result_file: str) -> int:
    result: dict[str, Any]
    try:
        result = run(Job.read(Path(job_file)), Path(out))
    except (JobError, OSError) as error:
        result = {"error": str(error)}
    Path(result_file).write_text(json.dumps(result), encoding="utf-8")
    return 1 if "error" in result else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
