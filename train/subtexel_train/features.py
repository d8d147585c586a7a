"""What a cell shows its network: the twin of features.wgsl, which explains it."""

import torch
from torch import Tensor

from .evidence import DARK, Evidence, centre_weights, longer_axis, luma, soft_step
from .shader_constants import read_constants

LEAST_CONTRAST_OCTAVES = read_constants("features.wgsl")["LEAST_CONTRAST_OCTAVES"]


def level(colors: Tensor, seen: Evidence) -> Tensor:
    """Exposed brightness in octaves."""
    return torch.log2(luma(colors.abs()) * seen.cells.exposure + DARK)


def features(seen: Evidence) -> Tensor:
    """[batch, 48, ...]"""
    cells, layers, valid = seen.cells, seen.layers, seen.has_history

    samples, history = level(seen.colors, seen), level(seen.history, seen)
    corner, top, top_right, left, a, b, bottom_left, c, d = samples.split(1, 1)
    inner, rim = torch.cat([a, b, c, d], 1), torch.cat([top, top_right, left, bottom_left], 1)
    weights = centre_weights(cells)
    middle = (inner * weights).sum(1, keepdim=True)
    inner, rim, held = inner - middle, rim - middle, (history - middle) * valid
    contrast = inner.abs().maximum(rim.abs()).maximum(held.abs()).amax(1, keepdim=True)
    contrast = contrast + LEAST_CONTRAST_OCTAVES

    def difference(value: Tensor) -> Tensor:
        return soft_step(value, 0.25 * contrast) * valid

    red, green, blue = ((seen.inner - seen.expected) * weights[:, None]).sum(2).split(1, 1)
    tint = (red - green).abs() + (blue - green).abs()
    mean = seen.history.mean(2, keepdim=True)
    outside = (mean - mean.clamp(seen.low, seen.high)).abs().sum(1)
    spread = 0.25 * (seen.high - seen.low).sum(1) + 0.02 * seen.brightness
    speed = longer_axis(layers.motion)
    ratio = cells.render_per_output.mean(1, keepdim=True)
    groups = [
        inner / contrast,
        rim / contrast,
        difference(inner + middle - level(seen.expected, seen)),
        held / contrast,
        2 * seen.confidence - 1,
        soft_step(layers.slides, 0.25),
        soft_step(corner - middle, contrast),
        difference(level(seen.history_mean, seen) - middle),
        torch.log2(contrast) / 4 + 0.25,
        middle / 6 + 0.3,
        4 * cells.offset - 1,
        (3 * ratio - 2).expand_as(speed),
        2 * seen.blur,
        soft_step(tint, spread) * valid,
        soft_step(outside, spread) * valid,
        soft_step(layers.relief, 0.2),
        soft_step(layers.slides.amax(1, keepdim=True), 2),
        soft_step(speed, 0.05).maximum(cells.has_changed * (speed == 0)) - cells.repeats,
        soft_step(speed, 4),
        soft_step(seen.motion_gap, 1) * valid,
        soft_step(seen.depth_gap, 0.125) * valid,
        seen.memory,
    ]
    return torch.cat(groups, 1)
