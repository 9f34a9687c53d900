"""A GRU layer for training on the CPU, with stocks along the last axis.

PyTorch's own keeps the three gates side by side in each row, so its activations read strided memory and its backward
pass copies them again. Here each gate is one block, and the gradients are written out.
"""

from typing import Any

import torch
from torch import Tensor, nn


class _Layer(torch.autograd.Function):
    """Inputs [steps, channels, stocks] to states [steps, hidden, stocks], from a zero state. Gates are r, z, n."""

    @staticmethod
    def forward(ctx: Any, inputs: Tensor, w_in: Tensor, w_state: Tensor, b_in: Tensor, b_state: Tensor) -> Tensor:
        steps, channels, stocks = inputs.shape
        hidden = w_state.shape[1]
        # One product a step gives r, z, the state's part of n and the input's part of n, from [state; input; 1].
        weights = inputs.new_zeros(4 * hidden, hidden + channels + 1)
        weights[: 3 * hidden, :hidden], weights[: 3 * hidden, -1] = w_state, b_state
        weights[: 2 * hidden, hidden:-1], weights[3 * hidden :, hidden:-1] = w_in.split(2 * hidden)
        weights[: 2 * hidden, -1] += b_in[: 2 * hidden]
        weights[3 * hidden :, -1] = b_in[2 * hidden :]

        joined = inputs.new_empty(steps + 1, hidden + channels + 1, stocks)
        joined[0, :hidden], joined[:steps, hidden:-1], joined[:, -1] = 0, inputs, 1
        gates = inputs.new_empty(steps, 4 * hidden, stocks)
        for step in range(steps):
            torch.mm(weights[: 3 * hidden], joined[step], out=gates[step, : 3 * hidden])
            torch.mm(weights[3 * hidden :, hidden:], joined[step, hidden:], out=gates[step, 3 * hidden :])
            gates[step, : 2 * hidden].sigmoid_()
            r, z, recalled, n = gates[step].chunk(4)
            n.addcmul_(r, recalled).mul_(2).sigmoid_().mul_(2).sub_(1)  # tanh, by way of the faster kernel
            torch.lerp(n, joined[step, :hidden], z, out=joined[step + 1, :hidden])
        ctx.kept = weights, joined, gates
        return joined[1:, :hidden]

    @staticmethod
    def backward(ctx: Any, *outer: Tensor) -> tuple[Tensor | None, ...]:
        weights, joined, gates = ctx.kept
        steps, hidden = gates.shape[0], gates.shape[1] // 4
        d_weights, d_gates = torch.zeros_like(weights), torch.empty_like(gates[0])
        d_r, d_z, d_recalled, d_n = d_gates.chunk(4)
        d_state = torch.zeros_like(d_r)
        d_inputs = torch.empty_like(joined[:steps, hidden:-1]) if ctx.needs_input_grad[0] else None
        for step in reversed(range(steps)):
            r, z, recalled, n = gates[step].chunk(4)
            d_state += outer[0][step]
            torch.sub(joined[step, :hidden], n, out=d_z).mul_(d_state)
            torch.addcmul(d_state, d_state, z, value=-1, out=d_n)
            torch.ops.aten.tanh_backward(d_n, n, grad_input=d_n)
            torch.mul(d_n, recalled, out=d_r)
            torch.mul(d_n, r, out=d_recalled)
            both = d_gates[: 2 * hidden]
            torch.ops.aten.sigmoid_backward(both, gates[step, : 2 * hidden], grad_input=both)
            d_weights[: 3 * hidden].addmm_(d_gates[: 3 * hidden], joined[step].T)
            d_weights[3 * hidden :, hidden:].addmm_(d_n, joined[step, hidden:].T)
            d_state.mul_(z).addmm_(weights[: 3 * hidden, :hidden].T, d_gates[: 3 * hidden])
            if d_inputs is not None:
                torch.mm(weights[:, hidden:-1].T, d_gates, out=d_inputs[step])
        from_input = torch.cat([d_weights[: 2 * hidden], d_weights[3 * hidden :]])
        from_state = d_weights[: 3 * hidden]
        return d_inputs, from_input[:, hidden:-1], from_state[:, :hidden], from_input[:, -1], from_state[:, -1]


def states_of(gru: nn.GRU, inputs: Tensor) -> Tensor:
    """Return gru's states [steps, hidden, stocks] for inputs [stocks, steps, channels], with its dropout."""
    states = inputs.permute(1, 2, 0)
    for layer, parameters in enumerate(gru.all_weights):
        if layer:
            states = nn.functional.dropout(states, gru.dropout, gru.training)
        states = _Layer.apply(states, *parameters)
    return states
