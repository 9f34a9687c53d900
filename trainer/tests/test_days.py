import numpy as np
import pytest
from conftest import WINDOW, planted_days, write_days

from dailyalpha_trainer.days import map_days
from dailyalpha_trainer.job import Input, JobError


def test_days_are_mapped_in_order_without_those_that_cannot_correlate(tmp_path):
    first, second = planted_days(1, 2)
    flat, empty = (first[0], np.ones_like(first[1])), (first[0][:0], first[1][:0])
    days = map_days(write_days(tmp_path / "days", [first, flat, empty, second]), [WINDOW])
    for day, (window, target) in zip(days, [first, second], strict=True):
        np.testing.assert_array_equal(day.inputs[0], window)
        np.testing.assert_array_equal(day.target, target)
        assert not day.inputs[0].flags.writeable


def test_bad_files_are_refused_with_the_place(tmp_path):
    first, second = planted_days(1, 2)
    second[0][3, 1, 1] = np.nan
    path = write_days(tmp_path / "days", [first, second])
    with pytest.raises(JobError, match="day 2: window has values that are missing"):
        map_days(path, [WINDOW])
    with pytest.raises(JobError, match="no column other"):
        map_days(path, [Input("other", (15,))])
    with pytest.raises(JobError, match="column window is"):
        map_days(path, [Input("window", (30, 6))])
    with pytest.raises(JobError, match="no day has"):
        map_days(write_days(tmp_path / "none", []), [WINDOW])
