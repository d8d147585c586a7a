"""Fits the network to samples."""

import torch
from torch import Tensor

from .network import Network
from .optimiser import Optimiser
from .samples import Samples, Views

RATE = 0.02
WARM_UP_STEPS = 200
DECAY_SHARE = 0.8
STEPS_PER_TURN = 20
# What the gap between a sample's two results counts for, beside their errors. It is shimmer.
SHIMMER_WEIGHT = 0.7
# Squares forgive faint specks beside a strong edge, so errors also count in proportion to it.
SPECK_WEIGHT = 0.1
COST_MEMORY = 0.995
# Pictures that are easier than this count for no more.
COST_FLOOR = 1e-4


def train(draws: list[Samples], steps: int, batch: int) -> Network:
    """A new network. Each of `draws` is of one picture, and all are of one length."""
    samples = Samples(*map(torch.cat, zip(*draws, strict=True)))
    network = Network()
    optimiser = Optimiser(list(network.parameters()))
    # Dividing by each draw's recent cost makes it count as it would in a mean of PSNRs.
    totals, counts = torch.full((len(draws),), 1e-3), torch.ones(len(draws))
    for done in range(steps):
        index = torch.randint(len(samples.weight), (batch,))
        draw = index // len(draws[0].weight)
        cost = _cost(network, Samples(*(field[index] for field in samples)))
        totals.mul_(COST_MEMORY).index_add_(0, draw, cost.detach())
        counts.mul_(COST_MEMORY).index_add_(0, draw, torch.ones(batch))
        loss = (cost / (totals[draw] / counts[draw] + COST_FLOOR)).mean()

        share = min(1, (done + 1) / WARM_UP_STEPS, (1 - done / steps) / DECAY_SHARE)
        optimiser.rate = RATE * share
        optimiser.step(torch.autograd.grad(loss, optimiser.trained))
        if done % STEPS_PER_TURN == 0:
            optimiser.turn()
    return network


def _cost(network: Network, samples: Samples) -> Tensor:
    patch, offset, footprint, truth, weight = samples
    views = Views(patch.flatten(0, 1) / 255, offset.flatten(0, 1), footprint.flatten(0, 1))
    error = network(views).unflatten(0, (-1, 2)) - truth[:, None] / 255
    shimmer = (error[:, 0] - error[:, 1]).square()
    specks = error.abs().mean(1) * (patch.amax((1, 2)) - patch.amin((1, 2))) / 255
    cost = error.square().mean(1) + SHIMMER_WEIGHT * shimmer + SPECK_WEIGHT * specks
    return cost.mean(1) * weight
