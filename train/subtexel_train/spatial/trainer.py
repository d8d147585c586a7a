"""Fits the network to samples."""

from collections.abc import Callable

import torch

from .network import Network
from .optimiser import Optimiser
from .samples import Samples, Views

RATE = 0.02
WARM_UP_STEPS = 200
DECAY_SHARE = 0.8
STEPS_PER_TURN = 50
# What the gap between a sample's two results counts for, beside their errors. It is shimmer.
SHIMMER_WEIGHT = 0.25


def train(
    samples: Samples, steps: int, batch: int, shimmer_weight: float = SHIMMER_WEIGHT
) -> Network:
    """A new network, trained on the samples' device."""
    device = samples.weight.device
    network = Network().to(device)
    optimiser = Optimiser(list(network.parameters()))
    mean_weight = samples.weight.mean()

    def step() -> None:
        index = torch.randint(len(samples.weight), (batch,), device=device)
        patch, offset, footprint, truth, weight = (field[index] for field in samples)
        views = Views(patch.flatten(0, 1) / 255, offset.flatten(0, 1), footprint.flatten(0, 1))
        error = network(views).unflatten(0, (batch, 2)) - truth[:, None] / 255
        cost = error.square().mean(1) + shimmer_weight * (error[:, 0] - error[:, 1]).square()
        loss = (cost.sum(1) * weight).sum() / mean_weight
        optimiser.step(torch.autograd.grad(loss, optimiser.trained))

    take_step = _as_graph(step) if device.type == "cuda" else step
    for done in range(steps):
        share = min(1, (done + 1) / WARM_UP_STEPS, (1 - done / steps) / DECAY_SHARE)
        optimiser.rate.fill_(RATE * share)
        take_step()
        if done % STEPS_PER_TURN == 10:
            optimiser.turn()
    return network


def _as_graph(step: Callable[[], None]) -> Callable[[], None]:
    stream = torch.cuda.Stream()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        step()
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        step()
    return graph.replay
