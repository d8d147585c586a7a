"""What every method is shown: the differentiable twin of accumulate.wgsl and the files before it.

Tensors end in the cell's row and column. Colours are [batch, rgb, 4 pixels or samples, ...] and
numbers are [batch, 1 or 4, ...], all in the cell's mirrored frame.
"""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from .library import Cells
from .sequences import LUMA, MAX_HALF
from .shader_constants import read_constants

_SHADER = read_constants("samples.wgsl", "layers.wgsl", "history.wgsl", "features.wgsl")
DARK = _SHADER["DARK"]
GLARE = _SHADER["GLARE"]
FLASH = _SHADER["FLASH"]
MAX_FLASH = _SHADER["MAX_FLASH"]
SURROUNDINGS_PIXELS = _SHADER["SURROUNDINGS_PIXELS"]
SAME_LAYER_PIXELS = _SHADER["SAME_LAYER_PIXELS"]
UNCOVERED_DEPTH_GAP = _SHADER["UNCOVERED_DEPTH_GAP"]
UNCOVERED_MOTION_GAP = _SHADER["UNCOVERED_MOTION_GAP"]
LEAST_WEIGHT = _SHADER["LEAST_WEIGHT"]
MOTION_STEPS_PER_PIXEL = _SHADER["MOTION_STEPS_PER_PIXEL"]
SLOW_STEP = _SHADER["SLOW_STEP"]
NEARNESS_STEPS_PER_OCTAVE = _SHADER["NEARNESS_STEPS_PER_OCTAVE"]
RESTORE = _SHADER["RESTORE"]
UNSKEW = _SHADER["UNSKEW"]


class State(NamedTuple):
    """What one frame leaves for the next."""

    # [batch, 4, y, x]: colour and confidence per output pixel.
    history: Tensor
    # Per cell: motion and nearness in whole steps, and the method's memory.
    surface: Tensor
    memory: Tensor


@dataclass
class Layers:
    """See layers.wgsl."""

    motion: Tensor
    slides: Tensor
    surface: Tensor
    relief: Tensor


@dataclass
class Evidence:
    """See accumulate.wgsl."""

    cells: Cells
    layers: Layers
    colors: Tensor
    inner: Tensor
    brightness: Tensor
    interpolated: Tensor
    low: Tensor
    high: Tensor
    has_history: Tensor
    history: Tensor
    history_mean: Tensor
    confidence: Tensor
    blur: Tensor
    expected: Tensor
    motion_gap: Tensor
    depth_gap: Tensor
    memory: Tensor
    # The first four memories of each diagonal neighbour.
    surroundings: Tensor

    def within_reach(self, colors: Tensor, history: Tensor) -> Tensor:
        """Keeps colours within the range of the samples and of `history`."""
        return colors.clamp(self.low.minimum(history), self.high.maximum(history))


class Method(nn.Module):
    """A way of deciding the blend."""

    memory_channels = 1

    def blend(self, seen: Evidence) -> tuple[Tensor, Tensor, Tensor]:
        """The cell's colours, their confidence, and what to remember."""
        raise NotImplementedError

    def start(self, batch: int, size: tuple[int, int], device: torch.device) -> State:
        """The state before the first frame, for crops of `size` cells."""
        width, height = size
        return State(
            torch.zeros(batch, 4, 2 * height, 2 * width, device=device),
            torch.zeros(batch, 3, height, width, device=device),
            torch.zeros(batch, self.memory_channels, height, width, device=device),
        )

    def forward(self, state: State, cells: Cells) -> State:
        """Runs one frame. The picture is the first three channels of the new history."""
        seen = gather_evidence(state, cells)
        colors, confidence, memory = self.blend(seen)
        pixels = torch.cat([colors, confidence[:, None]], 1).unflatten(2, (2, 2))
        mirrored = (cells.direction < 0)[:, :, None, None, None]
        pixels = torch.where(mirrored[:, 0], pixels.flip(3), pixels)
        pixels = torch.where(mirrored[:, 1], pixels.flip(2), pixels)
        history = functional.pixel_shuffle(pixels.flatten(1, 3), 2).clamp(-MAX_HALF, MAX_HALF)
        return State(straight_through(history, history.half().float()), seen.layers.surface, memory)


def straight_through(value: Tensor, rounded: Tensor) -> Tensor:
    """`rounded`, with the gradient of `value`."""
    return rounded.detach() + (value - value.detach())


def luma(colors: Tensor) -> Tensor:
    """Sums out the colour axis."""
    return LUMA[0] * colors[:, 0] + LUMA[1] * colors[:, 1] + LUMA[2] * colors[:, 2]


def soft_step(value: Tensor, half: float | Tensor) -> Tensor:
    """0 at 0, a half at `half`, and toward ±1 beyond."""
    return value / (value.abs() + half)


def longer_axis(vector: Tensor) -> Tensor:
    """The larger of |x| and |y|."""
    return vector.abs().amax(1, keepdim=True)


def weigh(colors: Tensor, weights: Tensor) -> Tensor:
    """Sums colours [batch, rgb, sample, ...] by weights [batch, pixel, sample, ...]."""
    return (colors[:, :, None] * weights[:, None]).sum(3)


def outer(x: Tensor, y: Tensor) -> Tensor:
    """From [batch, 2, sample, ...] on each axis to [batch, 4, sample², ...], in reading order."""
    return (y[:, :, None, :, None] * x[:, None, :, None, :]).flatten(3, 4).flatten(1, 2)


def inner_of(samples: Tensor) -> Tensor:
    """The inner 2x2 of [batch, channel, 9, ...]."""
    return samples.unflatten(2, (3, 3))[:, :, 1:, 1:].flatten(2, 3)


def sample_offsets(cells: Cells) -> tuple[Tensor, Tensor]:
    """From the cell's two columns, and rows, to the samples: [batch, 2, 3, ...] each."""
    before = 0.5 * cells.render_per_output - cells.offset
    pixels = torch.stack([before, before - cells.render_per_output], 2)
    to = torch.stack([pixels - 1, pixels, pixels + 1], 3)
    return to[:, 0], to[:, 1]


def interpolate(cells: Cells, glare: Tensor) -> Tensor:
    """See samples.wgsl."""
    colors = cells.samples[:, :3]
    weights = 1 / (luma(colors.abs()) + glare)[:, None]
    dimmed = torch.cat([colors * weights, weights], 1).unflatten(2, (3, 3))
    x, y = ((1 - to.abs()).clamp_min(0) for to in sample_offsets(cells))
    rows = (dimmed[:, :, :, None] * x[:, None, None]).sum(4)
    sums = (rows[:, :, None] * y[:, None, :, :, None]).sum(3).flatten(2, 3)
    return sums[:, :3] / sums[:, 3:]


def centre_weights(cells: Cells) -> Tensor:
    """The inner samples' bilinear weights at the cell's centre."""
    pairs = torch.stack([1 - cells.offset, cells.offset], 2)
    return outer(pairs[:, :1], pairs[:, 1:])[:, 0]


def find_layers(cells: Cells) -> Layers:
    """See layers.wgsl."""
    inner = inner_of(cells.samples[:, 3:])
    nearness, motion = inner[:, 0], inner[:, 1:]

    def nearer(first: Tensor, second: Tensor) -> Tensor:
        return torch.where(second[:, :1] > first[:, :1], second, first)

    a, b, c, d = inner.unbind(2)
    nearest = nearer(nearer(a, b), nearer(c, d))
    slides = (motion - nearest[:, 1:, None]).abs().amax(1)
    weights = (centre_weights(cells) + LEAST_WEIGHT) * (slides < SAME_LAYER_PIXELS)
    mean = (motion * weights[:, None]).sum(2) / weights.sum(1, keepdim=True)
    steps = mean.sign() * (mean.abs() * MOTION_STEPS_PER_PIXEL + SLOW_STEP).floor()
    return Layers(
        motion=mean,
        slides=slides,
        surface=torch.cat([steps, (nearest[:, :1] * NEARNESS_STEPS_PER_OCTAVE).round()], 1),
        relief=nearest[:, :1] - nearness.amin(1, keepdim=True),
    )


def _lattice(position: Tensor, direction: Tensor, offsets: list[Tensor]) -> Tensor:
    """Every pairing of `offsets` on x with them on y: [batch, tap, ..., xy]."""
    points = torch.stack([position + offset * direction for offset in offsets], 2)
    x, y = torch.broadcast_tensors(points[:, 0, None, :], points[:, 1, :, None])
    return torch.stack([x, y], -1).flatten(1, 2)


def _sample(image: Tensor, points: Tensor, mode: str) -> Tensor:
    """`image` at `points` in output pixels: [batch, channel, tap, ...]."""
    _, taps, height, width, _ = points.shape
    grid = torch.stack([points[..., 0] / width - 1, points[..., 1] / height - 1], -1)
    sampled = functional.grid_sample(image, grid.flatten(1, 2), mode, "border", False)
    return sampled.unflatten(2, (taps, height))


def gather_evidence(state: State, cells: Cells) -> Evidence:
    """See accumulate.wgsl and history.wgsl."""
    colors = cells.samples[:, :3]
    inner = inner_of(colors)
    rows = colors.unflatten(2, (3, 3))
    low, high = rows.amin(3).amin(2, keepdim=True), rows.amax(3).amax(2, keepdim=True)
    layers = find_layers(cells)

    height, width = colors.shape[-2:]
    x, y = (2.0 * torch.arange(side, device=colors.device) + 1 for side in (width, height))
    centre = torch.stack(torch.meshgrid(x, y, indexing="xy"))
    position = centre + layers.motion
    inside = (
        (position.amin(1) >= 0) & (position[:, 0] <= 2 * width) & (position[:, 1] <= 2 * height)
    )
    has_history = inside[:, None] * (1 - cells.reset)

    fraction = position - position.floor()
    blur = fraction * (1 - fraction)
    shift = UNSKEW * blur * (1 - 2 * fraction) * cells.direction
    ratio = cells.render_per_output
    points = [
        _lattice(position, cells.direction, [shift + step for step in (-1.5, -0.5, 0.5, 1.5)]),
        _lattice(position, cells.direction, [-cells.offset / ratio, (1 - cells.offset) / ratio]),
    ]
    taps, expected = _sample(state.history, torch.cat(points, 1), "bilinear").split([16, 4], 2)

    gain = RESTORE * blur
    weights = [0.5 * shift - gain, 1 + 2 * gain, -0.5 * shift - gain]
    grid = taps.unflatten(2, (4, 4))
    restored = grid[:, :3]
    for axis, dimension in enumerate((3, 2)):
        a, b, c = (
            restored.narrow(dimension, step, 2) * weight[:, axis, None, None, None]
            for step, weight in enumerate(weights)
        )
        restored = a + b + c
    plain = grid[:, :, 1:3, 1:3].flatten(2, 3)
    history = restored.flatten(2, 3).clamp(low.minimum(plain[:, :3]), high.maximum(plain[:, :3]))

    source = position.movedim(1, -1)[:, None]
    # A position on the border between two cells belongs to the later one.
    source = 2 * (source / 2).floor() + 1
    gap = _sample(state.surface, source, "nearest")[:, :, 0] - layers.surface
    motion_gap = longer_axis((gap[:, :2] + 32) % 64 - 32) / MOTION_STEPS_PER_PIXEL
    depth_gap = gap[:, 2:] / NEARNESS_STEPS_PER_OCTAVE
    has_history = has_history * (
        (depth_gap <= UNCOVERED_DEPTH_GAP) | (motion_gap <= UNCOVERED_MOTION_GAP)
    )
    memory = _sample(state.memory, source, "nearest")[:, :, 0]
    step = torch.full_like(position, SURROUNDINGS_PIXELS)
    corners = _lattice(source[:, 0].movedim(-1, 1), cells.direction, [-step, step])
    around = _sample(state.memory[:, :4], corners, "nearest")
    brightness = luma(inner.abs()).mean(1, keepdim=True) + DARK / cells.exposure
    history_mean = grid[:, :3].mean(3).mean(2, keepdim=True)
    rise = brightness / (FLASH * (luma(history_mean.detach().abs()) + DARK / cells.exposure))
    glare = GLARE * brightness * (rise * has_history).square().clamp(1, MAX_FLASH)
    return Evidence(
        cells=cells,
        layers=layers,
        colors=colors,
        inner=inner,
        brightness=brightness,
        interpolated=interpolate(cells, glare),
        low=low,
        high=high,
        has_history=has_history,
        history=history,
        history_mean=history_mean,
        confidence=plain[:, 3] * has_history,
        blur=blur.sum(1, keepdim=True),
        expected=expected[:, :3],
        motion_gap=motion_gap,
        depth_gap=depth_gap,
        memory=memory * has_history,
        surroundings=around.transpose(1, 2).flatten(1, 2) * has_history,
    )
