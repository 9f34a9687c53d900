import pytest
import torch

from dailyalpha_trainer.encoders import AGRU, GRU


@pytest.mark.parametrize("kind", [GRU, AGRU])
@pytest.mark.parametrize("layers", [1, 2])
def test_the_quick_way_gives_pytorchs_scores_and_gradients(kind, layers):
    torch.manual_seed(0)
    network = kind(6, 8, layers, 0).double()
    inputs = torch.randn(20, 30, 6, dtype=torch.float64)
    results = []
    for training in (True, False):
        score = network.train(training)([inputs])
        results.append([score, *torch.autograd.grad(score.square().sum(), list(network.parameters()))])
    torch.testing.assert_close(*results, rtol=1e-9, atol=1e-12)
