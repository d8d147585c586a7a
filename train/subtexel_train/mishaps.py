"""What happens in games and seldom in our clips: flashes, fades, sparks, wrong or missing motion."""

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
# Sparks are likelier on a sketch, whose plain background shows what becomes of them.
SPARK_CHANCE = 0.01
SKETCH_SPARK_CHANCE = 0.12
SPARK_SPEED = 10.0
SPARK_SPACING = 56.0
# One frame's vectors are off by up to this many pixels.
FALSE_MOTION_CHANCE = 0.02
FALSE_MOTION_PIXELS = 10.0
# For each crop: the picture moves with zero vectors, as a scrolling texture does.
MISSING_MOTION_CHANCE = 0.02


class Mishaps:
    """What has befallen each crop. Gain and exposure error are in octaves."""

    def __init__(self, crops: int, device: torch.device) -> None:
        self._gain = torch.zeros(crops, device=device)
        self._exposure = torch.zeros(crops, device=device)
        self._has_motion = torch.ones(crops, device=device)
        # Whether nothing has changed the crop's light yet, and whether this step has sparks.
        self.is_steady = torch.ones(crops, dtype=torch.bool, device=device)
        self.has_sparks = torch.zeros_like(self.is_steady)

    def redraw(self, chosen: Tensor) -> None:
        """Gives the chosen crops a fresh start."""
        self._gain.copy_(torch.where(chosen, self._draw(GAIN_OCTAVES), self._gain))
        self._exposure.copy_(torch.where(chosen, self._draw(EXPOSURE_OCTAVES), self._exposure))
        self.is_steady.masked_fill_(chosen, True)
        has_motion = self._draw(1.0, MISSING_MOTION_CHANCE) == 0
        self._has_motion.copy_(torch.where(chosen, has_motion, self._has_motion))

    def apply(self, cells: Cells, references: Tensor, is_sketch: Tensor) -> tuple[Cells, Tensor]:
        """Changes one step, whose batch holds every crop of a frame and then the next frame's."""
        frames = len(references) // len(self._gain)
        time = torch.arange(frames, device=references.device)[:, None]

        def each(values: Tensor) -> Tensor:
            return values.expand(frames, -1).reshape(-1, 1, 1, 1)

        chance = torch.where(is_sketch, SKETCH_SPARK_CHANCE, SPARK_CHANCE)
        self.has_sparks.copy_(self._draw(1.0, chance) != 0)
        light = each(self.has_sparks * self._draw(2.5).exp2()) * 2 / cells.exposure
        on_samples, on_pixels = self._sparks(cells, time)
        cells.samples[:, :3] += (light * on_samples)[:, None]
        references = references + light * on_pixels

        fade = self._draw(FADE_OCTAVES, FADE_CHANCE)
        change = self._draw(JUMP_OCTAVES, JUMP_CHANCE) + fade * (time + 1) / frames
        gain = each((self._gain + change).exp2())
        self._gain += change[-1]
        cells.samples[:, :3] *= gain[:, None]

        is_false = (self._draw(1.0, FALSE_MOTION_CHANCE) != 0) & (time == frames // 2)
        false = torch.cat([each(is_false * self._draw(FALSE_MOTION_PIXELS)) for _ in "xy"], 1)
        cells.samples[:, 4:] *= each(self._has_motion)[:, None]
        cells.samples[:, 4:] += false[:, :, None]

        self.is_steady &= (change[-1] == 0) & ~self.has_sparks & ~is_false.any(0)
        cells.has_changed.add_(cells.repeats * each(~self.is_steady))
        cells.repeats.mul_(each(self.is_steady))
        exposure = cells.exposure * each(self._exposure.exp2()) / gain
        return cells._replace(exposure=exposure), references * gain

    def _sparks(self, cells: Cells, time: Tensor) -> tuple[Tensor, Tensor]:
        """How much of each sample and pixel a moving lattice of small squares covers."""
        side = cells.offset.shape[-1]
        pixels = torch.arange(2 * side, device=time.device) + 0.5
        steps = torch.arange(-1, 2, device=time.device)[:, None]
        size = (2.0 + self._draw(0.5)).repeat(len(time))[:, None, None]
        on_samples, on_pixels = [], []
        for axis, offset, direction in [
            (0, cells.offset[:, 0, :1], cells.direction[:, 0, :1]),
            (1, cells.offset[:, 1, :, :1].mT, cells.direction[:, 1, :, :1].mT),
        ]:
            ratio = cells.render_per_output[:, axis]
            centre = (self._draw(SPARK_SPACING) + self._draw(SPARK_SPEED) * time).view(-1, 1, 1)
            samples = pixels[::2] + 0.5 + (steps - offset) * direction / ratio
            inside = (
                0.5 * size / ratio - ((at - centre) % SPARK_SPACING - SPARK_SPACING / 2).abs()
                for at in (samples, pixels)
            )
            on_samples.append(next(inside) > 0)
            on_pixels.append((next(inside) + 0.5).clamp(0, 1))
        x, y = on_samples
        covered = (y[:, :, None, :, None] & x[:, None, :, None, :]).flatten(1, 2)
        return covered, on_pixels[1][..., None] * on_pixels[0][:, :, None]

    def _draw(self, largest: float, chance: float | Tensor = 1.0) -> Tensor:
        size, luck = torch.rand(2, len(self._gain), device=self._gain.device)
        return (2 * size - 1) * largest * (luck < chance)
