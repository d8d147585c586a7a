"""The per-cell network, trained in floats that only ever hold what its integers can."""

from itertools import pairwise
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import save
from torch import Tensor, nn
from torch.nn import functional

from .evidence import straight_through
from .files import write_whole

FORMAT = {"format": "subtexel-model", "version": "1"}
WIDTHS = {"lite": (64, 32, 16, 32), "full": (64, 48, 48, 32)}

# Steps per unit. Inputs are -127 to 127, hidden values 0 to 255, and sums are shifted by 6 bits.
INPUT_STEPS = 127
HIDDEN_STEPS = 64
SUM_STEPS = 4096
SHIFT = 6
# A hidden value is stored less this, as a signed byte.
HIDDEN_ZERO = 128
CHECK_CASES = 16


def quantise(value: Tensor, steps: float, low: int, high: int) -> Tensor:
    """Rounds to `low` to `high` steps, letting gradients through inside that range."""
    scaled = (value * steps).clamp(low, high)
    return straight_through(scaled, (scaled + 0.5).floor()) / steps


class Network(nn.Module):
    """Fully connected layers with a clamped ReLU between them."""

    def __init__(self, method: str) -> None:
        super().__init__()
        self.method = method
        self.linears = [nn.Linear(*pair) for pair in pairwise(WIDTHS[method])]
        self.layers = nn.ModuleList(self.linears)
        with torch.no_grad():
            # Small first decisions leave the blend at its plain defaults.
            self.linears[-1].weight *= 0.1
            self.linears[-1].bias.zero_()

    def rounded(self) -> list[tuple[Tensor, Tensor]]:
        """Each layer's weights and biases, on the grids of their integers."""
        return [
            (
                quantise(layer.weight, _weight_steps(index), -127, 127),
                quantise(layer.bias, SUM_STEPS, -(1 << 20), 1 << 20),
            )
            for index, layer in enumerate(self.linears)
        ]

    def forward(self, features: Tensor) -> Tensor:
        """From [..., input] to [..., output]."""
        values = quantise(features, INPUT_STEPS, -127, 127)
        *hidden_layers, last = self.rounded()
        for weight, bias in hidden_layers:
            values = quantise(functional.linear(values, weight, bias), HIDDEN_STEPS, 0, 255)
        return functional.linear(values, *last)

    def integers(self) -> list[tuple[Tensor, Tensor]]:
        """Each layer as the GPU runs it, with rounding and the hidden zero in the biases."""
        layers = []
        for index, (weight, bias) in enumerate(self.rounded()):
            weight = (weight.detach().cpu() * _weight_steps(index)).round().long()
            bias = (bias.detach().cpu() * SUM_STEPS).round().long()
            layers.append((weight, bias + self._folded_bias(index, weight)))
        return layers

    def run_integers(self, inputs: Tensor) -> Tensor:
        """The last layer's sums for inputs in whole steps, exactly as network_int8.wgsl has them."""
        values = inputs.long()
        for weight, bias in self.integers():
            sums = values @ weight.T + bias
            values = (sums >> SHIFT).clamp(-128, 127)
        return sums

    def export(self, path: Path) -> None:
        """Writes a model file, with a few inputs and their sums to check a GPU against."""
        shape = (CHECK_CASES, self.linears[0].in_features)
        inputs = torch.randint(-127, 128, shape, generator=torch.Generator().manual_seed(0))
        tensors = {"check.inputs": inputs.char(), "check.sums": self.run_integers(inputs).int()}
        for index, (weight, bias) in enumerate(self.integers()):
            tensors[f"layers.{index}.weight"] = weight.char()
            tensors[f"layers.{index}.bias"] = bias.int()
        write_whole(path, save(tensors, {**FORMAT, "method": self.method}))

    @staticmethod
    def load(path: Path) -> "Network":
        """Reads a model file, to run it or to go on training from it."""
        with safe_open(path, "pt") as file, torch.no_grad():
            metadata = file.metadata() or {}
            if not FORMAT.items() <= metadata.items() or metadata.get("method") not in WIDTHS:
                raise ValueError(f"{path} is not a Subtexel model of format version 1")
            network = Network(metadata["method"])
            for index, layer in enumerate(network.linears):
                weight = file.get_tensor(f"layers.{index}.weight").long()
                bias = file.get_tensor(f"layers.{index}.bias") - network._folded_bias(index, weight)
                layer.weight.copy_(weight / _weight_steps(index))
                layer.bias.copy_(bias / SUM_STEPS)
        return network

    def _folded_bias(self, index: int, weight: Tensor) -> Tensor:
        reads_hidden, writes_hidden = index > 0, index < len(self.linears) - 1
        rounding_and_zero = (1 << (SHIFT - 1)) - (HIDDEN_ZERO << SHIFT)
        return reads_hidden * HIDDEN_ZERO * weight.sum(1) + writes_hidden * rounding_and_zero


def _weight_steps(layer: int) -> float:
    return SUM_STEPS / (HIDDEN_STEPS if layer else INPUT_STEPS)
