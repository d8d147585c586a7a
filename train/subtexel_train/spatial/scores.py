"""Scores a network on held-out pictures, beside Lanczos 3."""

from collections.abc import Callable

import torch
from torch import Tensor

from .network import Network
from .samples import shrinker

# Every scored ratio divides this.
BLOCK = 12


def gains(network: Network, pictures: list[Tensor], ratio: float) -> tuple[float, float]:
    """Mean decibels over Lanczos 3: in PSNR, and in steadiness when the picture moves."""
    ours, theirs = (
        torch.stack([_decibels(enlarge, picture / 255, ratio) for picture in pictures]).mean(0)
        for enlarge in (network.enlarge, _lanczos)
    )
    quality, steadiness = (ours - theirs).tolist()
    return quality, steadiness


def _decibels(
    enlarge: Callable[[Tensor, tuple[int, int]], Tensor], picture: Tensor, ratio: float
) -> Tensor:
    height, width = ((side - 1) // BLOCK * BLOCK for side in picture.shape[1:])
    down, across = (shrinker(side, ratio, 0, "box")[:-1] for side in (height, width))
    errors = []
    for shift in (0, 1):
        truth = picture[:, shift : shift + height, shift : shift + width]
        small = (255 * down @ truth @ across.T).round() / 255
        errors.append(enlarge(small, (width, height)) - truth)
    change = errors[0][:, 1:, 1:] - errors[1][:, :-1, :-1]
    return -10 * torch.stack([e.square().mean() + 1e-8 for e in (errors[0], change)]).log10()


def _lanczos(picture: Tensor, size: tuple[int, int]) -> Tensor:
    def matrix(small: int, large: int) -> Tensor:
        gap = (torch.arange(large)[:, None] + 0.5) * small / large - torch.arange(small) - 0.5
        weights = torch.sinc(gap) * torch.sinc(gap / 3) * (gap.abs() < 3)
        return weights / weights.sum(1, keepdim=True)

    down, across = matrix(picture.shape[1], size[1]), matrix(picture.shape[2], size[0])
    return (down @ picture @ across.T).clamp(0, 1)
