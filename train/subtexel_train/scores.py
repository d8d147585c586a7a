"""PSNR and stability, as `subtexel compare` defines them."""

import torch
from torch import Tensor

from .evidence import Method
from .library import Library
from .sequences import SequenceError


def display_error(picture: Tensor, reference: Tensor) -> Tensor:
    """The difference in display values."""

    def display(linear: Tensor) -> Tensor:
        # The offset keeps the gradient finite at black.
        linear = linear.clamp_min(0) + 1e-6
        return (linear / (1 + linear)) ** (1 / 2.2)

    return display(picture) - display(reference)


def mean_square(error: Tensor) -> Tensor:
    """One number for each picture of the batch."""
    return error.square().mean((1, 2, 3))


@torch.no_grad()
def score(method: Method, library: Library, index: int, last: int = 6) -> tuple[float, float]:
    """PSNR and stability over the last frames with references of one whole clip."""
    clip = torch.tensor([index], device=library.device)
    origin = torch.zeros(1, 2, dtype=torch.long, device=library.device)
    width, height = (library.output_size[index] // 2).tolist()
    state = method.start(1, (width, height), library.device)
    errors: list[Tensor] = []
    for frame in torch.arange(int(library.frames[index]), device=library.device)[:, None]:
        state = method(state, library.cells(clip, frame, origin, (width, height)))
        if library.has_reference(clip, frame):
            reference = library.references(clip, frame, origin, (width, height))
            errors = [*errors[1 - last :], display_error(state.history[:, :3], reference)]

    if len(errors) < 2:
        raise SequenceError("scoring needs references for two frames or more")

    def decibels(error: Tensor) -> float:
        return float(-10 * mean_square(error).clamp_min(1e-10).log10().mean())

    return decibels(torch.cat(errors)), decibels(torch.cat(errors).diff(dim=0))
