"""What happens in games and seldom in our clips: flashes, fades, odd exposures, missing motion."""

import torch
from torch import Tensor

from .library import Cells

GAIN_OCTAVES = 1.0
EXPOSURE_OCTAVES = 1.5
# Chances for each crop and step, and the largest changes.
JUMP_CHANCE = 0.02
JUMP_OCTAVES = 3.0
FADE_CHANCE = 0.04
FADE_OCTAVES = 0.4
# For each crop: the picture moves with zero vectors, as a scrolling texture does.
MISSING_MOTION_CHANCE = 0.03


class Mishaps:
    """Each crop's gain and exposure error, in octaves, and whether it keeps its motion."""

    def __init__(self, crops: int, device: torch.device) -> None:
        self._gain = torch.zeros(crops, device=device)
        self._exposure = torch.zeros(crops, device=device)
        self._has_motion = torch.ones(crops, device=device)

    def redraw(self, chosen: Tensor) -> None:
        """Gives the chosen crops a fresh start."""
        self._gain.copy_(torch.where(chosen, self._draw(GAIN_OCTAVES), self._gain))
        self._exposure.copy_(torch.where(chosen, self._draw(EXPOSURE_OCTAVES), self._exposure))
        has_motion = self._draw(1.0, MISSING_MOTION_CHANCE) == 0
        self._has_motion.copy_(torch.where(chosen, has_motion, self._has_motion))

    def apply(self, cells: Cells, references: Tensor) -> tuple[Cells, Tensor]:
        """Changes one step, whose batch holds every crop of a frame and then the next frame's."""
        frames = len(references) // len(self._gain)
        progress = torch.arange(1, frames + 1, device=references.device)[:, None] / frames
        change = (
            self._draw(JUMP_OCTAVES, JUMP_CHANCE) + self._draw(FADE_OCTAVES, FADE_CHANCE) * progress
        )
        octaves = self._gain + change
        self._gain.copy_(octaves[-1])
        gain = octaves.exp2().view(-1, 1, 1, 1)
        cells.samples[:, :3] *= gain[:, None]
        cells.samples[:, 4:] *= self._has_motion.repeat(frames).view(-1, 1, 1, 1, 1)
        error = self._exposure.exp2().repeat(frames).view(-1, 1, 1, 1)
        return cells._replace(exposure=cells.exposure * error / gain), references * gain

    def _draw(self, largest: float, chance: float = 1.0) -> Tensor:
        size, luck = torch.rand(2, len(self._gain), device=self._gain.device)
        return (2 * size - 1) * largest * (luck < chance)
