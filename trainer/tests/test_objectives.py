import numpy as np
import pytest
import torch

from dailyalpha_trainer.days import Day
from dailyalpha_trainer.losses import divergence, pearson_loss, ranking_hinge
from dailyalpha_trainer.stopping import RankIC


def test_loss_is_minus_the_correlation():
    score, target = np.random.default_rng(1).normal(2, 3, (2, 50))
    loss = pearson_loss(torch.tensor(score), torch.tensor(target))
    assert loss.item() == pytest.approx(-np.corrcoef(score, target)[0, 1])


def test_a_constant_score_has_a_finite_gradient():
    score = torch.ones(5, requires_grad=True)
    pearson_loss(score, torch.arange(5.0)).backward()
    assert torch.isfinite(score.grad).all()


def test_rank_ic_averages_ties_and_never_hides_nan():
    rank_ic = RankIC([Day(np.array([1, 2, 3, 40], np.float32), np.arange(4), [])])
    assert rank_ic([np.array([5.0, 5.0, 9.0, 7.0])]) == pytest.approx(np.corrcoef([1.5, 1.5, 4, 3], range(4))[0, 1])
    assert rank_ic([np.ones(4)]) == 0
    assert np.isnan(rank_ic([np.array([1, 2, 3, np.nan])]))


def test_divergence_is_pytorchs():
    m1, d1, m2, d2 = torch.tensor(np.random.default_rng(1).uniform(0.1, 2, (4, 8)))
    normal = torch.distributions.Normal
    expected = torch.distributions.kl_divergence(normal(m1, d1), normal(m2, d2)).mean()
    torch.testing.assert_close(divergence(m1, d1, m2, d2), expected)


def test_the_hinge_is_zero_only_for_the_right_order_with_room_to_spare():
    target = torch.arange(50.0)
    assert ranking_hinge(target, target) == 0
    assert 0 < ranking_hinge(target / 100, target) < ranking_hinge(-target / 100, target)
