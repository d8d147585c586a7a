"""Turns pictures into training samples: one true pixel, and two views of it from shrunken copies.

The two copies differ by a shift of a fraction of a pixel, as two frames of a slow pan do.
"""

import random
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

REACH = 2
GAMMA = 2.2


class Views(NamedTuple):
    """Output pixels, each with the input pixels around it."""

    # [..., tap, rgb]
    patch: Tensor
    # [..., axis]: the output pixel's centre from the patch's, and its width, in input pixels.
    offset: Tensor
    footprint: Tensor


class Samples(NamedTuple):
    """Colours are 8-bit."""

    # As in `Views`, with [sample, view] in front.
    patch: Tensor
    offset: Tensor
    footprint: Tensor
    # [sample, rgb]
    truth: Tensor
    # [sample]: undoes the choice of detailed places.
    weight: Tensor


def draw_samples(picture: Tensor, count: int, dice: random.Random) -> Samples:
    """`count` samples of a [rgb, y, x] picture, at one random ratio, mostly where it has detail."""
    picture = picture.flip([axis for axis in (1, 2) if dice.random() < 0.5]).float() / 255
    if dice.random() < 0.5:
        picture = picture.mT
    if dice.random() < 0.3:
        picture = picture[dice.sample(range(3), 3)]
    ratios = _ratios(dice)
    kind = dice.choices(("box", "light", "tent", "cubic"), (76, 12, 4, 8))[0]

    detail = (picture - _blurred(picture)).square().mean(0, keepdim=True)
    chance = _blurred(_blurred(_blurred(detail))).flatten().sqrt() + 1e-3
    index = torch.searchsorted(chance.cumsum(0), chance.sum() * chance.new_empty(count).uniform_())
    index = index.clamp_max(len(chance) - 1)
    pixel = torch.stack((index % picture.shape[2], index // picture.shape[2]), 1)

    views = [_views(picture, pixel, ratios, kind, dice) for _ in range(2)]
    patch, offset, footprint = (torch.stack(pair, 1) for pair in zip(*views, strict=True))
    weight = chance.mean() / chance[index]
    return Samples(patch, offset, footprint, _bytes(picture.flatten(1).T[index]), weight)


def patches(picture: Tensor, cell: Tensor) -> Tensor:
    """[cell, tap, rgb]: the pixels around each [cell, axis] of a [rgb, y, x] picture."""
    steps = torch.arange(-REACH, REACH + 1)
    columns = (cell[:, :1] + steps).clamp(0, picture.shape[2] - 1)
    rows = (cell[:, 1:] + steps).clamp(0, picture.shape[1] - 1)
    return picture.permute(1, 2, 0)[rows[:, :, None], columns[:, None, :]].flatten(1, 2)


def _ratios(dice: random.Random) -> list[float]:
    free = [4 ** dice.random() for _ in range(2)]
    choices = [[2.0] * 2, [1.5] * 2, [3.0] * 2, [4.0] * 2, [free[0]] * 2, free]
    return dice.choices(choices, (38, 11, 13, 10, 18, 10))[0]


def _views(
    picture: Tensor, pixel: Tensor, ratios: list[float], kind: str, dice: random.Random
) -> Views:
    # Whole true pixels, so that no kernel is blurred by cutting through them.
    shifts = [dice.randrange(12) for _ in ratios]
    across, down = (
        shrinker(picture.shape[2 - axis], ratios[axis], shifts[axis], kind) for axis in (0, 1)
    )
    gamma = GAMMA if kind == "light" else 1
    small = (down @ picture**gamma @ across.T).clamp(0, 1) ** (1 / gamma)
    position = torch.stack(
        [(pixel[:, axis] + 0.5 + shifts[axis]) / ratios[axis] for axis in (0, 1)], 1
    )
    footprint = torch.stack([torch.full_like(position[:, 0], 1 / ratio) for ratio in ratios], 1)
    return Views(patches(_bytes(small), position.long()), position.frac() - 0.5, footprint)


def shrinker(size: int, ratio: float, shift: int, kind: str) -> Tensor:
    """The [small, true] matrix that shrinks one axis."""
    true = torch.arange(size) + 0.5 + shift
    small = (torch.arange(int((size + shift) / ratio) + 1) + 0.5) * ratio
    gap = (small[:, None].clamp(shift + 0.5, size + shift - 0.5) - true).abs()
    far = gap / ratio
    if kind == "tent":
        weights = (1 - far).relu()
    elif kind == "cubic":
        near_part = (1.5 * far - 2.5) * far**2 + 1
        weights = torch.where(far < 1, near_part, -0.5 * (far - 1) * (2 - far).relu() ** 2)
    else:
        weights = ((ratio + 1) / 2 - gap).clamp(0, 1)
    return weights / weights.sum(1, keepdim=True)


def _blurred(picture: Tensor) -> Tensor:
    padded = functional.pad(picture, (1, 1, 1, 1), "replicate")
    return functional.avg_pool2d(functional.avg_pool2d(padded, 2, 1), 2, 1)


def _bytes(colour: Tensor) -> Tensor:
    return (255 * colour).round().byte()
