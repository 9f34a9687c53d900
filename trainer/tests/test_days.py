import numpy as np
import pytest
from conftest import MARKET, WINDOW, planted_days

from dailyalpha_trainer.days import map_days
from dailyalpha_trainer.job import Input, JobError


def test_days_hold_the_stocks_with_a_target_and_those_that_cannot_correlate_are_left_out(write_days):
    first, second = planted_days(1, 2)
    second[1][3] = np.nan
    flat, unknown = (first[0], np.ones_like(first[1])), (first[0], first[1] * np.nan)
    days = map_days(write_days([first, flat, unknown, second], [WINDOW, MARKET]), [WINDOW, MARKET])
    for day, (values, target) in zip(days, [first, second], strict=True):
        np.testing.assert_array_equal(day.inputs()[0], values[WINDOW][~np.isnan(target)])
        np.testing.assert_array_equal(day.inputs()[1], values[MARKET])
        np.testing.assert_array_equal(day.target, target[~np.isnan(target)])


def test_a_sample_keeps_each_stock_with_its_own_target(write_days):
    ((values, _),) = planted_days(1, 1)
    target = values[WINDOW][:, 0, 0].copy()
    target[::3] = np.nan
    (day,) = map_days(write_days([(values, target)]), [WINDOW])
    sample = day.sample(np.random.default_rng(0), 10)
    assert len(set(sample.target)) == 10
    np.testing.assert_array_equal(sample.inputs()[0][:, 0, 0], sample.target)


def test_bad_files_are_refused(write_days):
    first, second = planted_days(1, 2)
    second[0][WINDOW][3, 1, 1] = np.nan
    with pytest.raises(JobError, match="is not 101 rows of 15 finite values"):
        map_days(write_days([first, second]), [WINDOW])
    with pytest.raises(JobError, match="is not 100 rows of 180"):
        map_days(write_days([first]), [Input("window", (30, 6))])
    with pytest.raises(JobError, match="no day from"):
        map_days(write_days([(first[0], first[1] * 0)]), [WINDOW])
