"""Reads sequence folders into arrays."""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import OpenEXR
from numpy.typing import NDArray

MAX_HALF = 65504.0
MIN_NEARNESS = 1e-9
LUMA = (0.25, 0.5, 0.25)
MIDDLE_GREY = 0.18
BLACK = 1e-7
EXPOSURE_STEPS_PER_OCTAVE = 16

# Our channel names, and the endings of Blender's.
INPUT_CHANNELS = {
    "R": ".Combined.R",
    "G": ".Combined.G",
    "B": ".Combined.B",
    "Z": ".Depth.Z",
    "motion.X": ".Vector.X",
    "motion.Y": ".Vector.Y",
}


class SequenceError(Exception):
    """A sequence that cannot be trained on."""


@dataclass
class Clip:
    """A whole sequence at one render size, with pre-exposure divided out."""

    # [frame, y, x, channel]: red, green, blue, log2 nearness, and motion in output pixels.
    inputs: NDArray[np.float16]
    # [frame, y, x, rgb], black where a frame has none.
    references: NDArray[np.float16]
    # [frame, value]: jitter x and y, reset, exposure, and whether there is a reference.
    values: NDArray[np.float32]


def read_clip(folder: Path) -> Clip:
    """Reads the sequence in `folder`."""
    try:
        manifest = json.loads((folder / "sequence.json").read_text(encoding="utf-8-sig"))
        if manifest["version"] != 1:
            raise ValueError(f"its version is {manifest['version']}, and only 1 is known")
        inputs, references, values = zip(
            *(_read_frame(folder, manifest, frame) for frame in manifest["frames"]), strict=True
        )
        if len({frame.shape for frame in inputs}) > 1:
            raise ValueError("its render size changes, and training needs one size a sequence")
    except KeyError as error:
        raise SequenceError(f"{folder}: {error} is missing") from error
    except (OSError, ValueError, RuntimeError) as error:
        raise SequenceError(f"{folder}: {error}") from error
    return Clip(np.stack(inputs), np.stack(references), np.array(values, np.float32))


def _read_frame(
    folder: Path, manifest: dict[str, Any], frame: dict[str, Any]
) -> tuple[NDArray[np.float16], NDArray[np.float16], list[float]]:
    width, height = (int(side) for side in manifest["output_size"])
    pre_exposure = frame.get("pre_exposure", 1.0)
    *color, depth, motion_x, motion_y = _read_channels(folder / frame["input"], 6)
    color = [channel / pre_exposure for channel in color]
    scale_x, scale_y = manifest.get("motion_scale", (1.0, 1.0))
    nearness_by_kind: dict[str, Any] = {
        "reversed": depth,
        "standard": 1 - depth,
        "linear": 1 / np.maximum(np.abs(depth), MIN_NEARNESS),
    }
    inputs = [
        *color,
        np.log2(np.maximum(nearness_by_kind[manifest["depth"]], MIN_NEARNESS)),
        motion_x * (scale_x * width / depth.shape[1]),
        motion_y * (scale_y * height / depth.shape[0]),
    ]

    reference = [np.zeros((height, width), np.float32)] * 3
    if "reference" in frame:
        path = folder / frame["reference"]
        reference = [channel / pre_exposure for channel in _read_channels(path, 3)]
        if reference[0].shape != (height, width):
            raise ValueError(f"{path} does not have the output size")

    exposure = frame.get("exposure") or measure_exposure(color)
    values = [*frame["jitter"], frame.get("reset", False), exposure, "reference" in frame]
    return _to_halves(inputs), _to_halves(reference), values


def _read_channels(path: Path, count: int) -> list[NDArray[np.float32]]:
    """The first `count` of INPUT_CHANNELS, under our names or Blender's."""
    parts = OpenEXR.File(str(path), separate_channels=True).parts
    found = {name: channel.pixels for part in parts for name, channel in part.channels.items()}
    channels = []
    for ours, ending in list(INPUT_CHANNELS.items())[:count]:
        name = next((name for name in found if name == ours or name.endswith(ending)), None)
        if name is None:
            raise ValueError(f"{path} has no channel {ours}")
        # Blender's y runs up.
        sign = -1 if name.endswith(".Vector.Y") else 1
        channels.append(np.nan_to_num(found[name].astype(np.float32)) * sign)
    return channels


def _to_halves(channels: list[NDArray[np.float32]]) -> NDArray[np.float16]:
    return np.stack([c.clip(-MAX_HALF, MAX_HALF).astype(np.float16) for c in channels], -1)


def measure_exposure(color: list[NDArray[np.float32]]) -> float:
    """As exposure.wgsl: the geometric mean of a 32x32 grid goes to middle grey."""
    rows, columns = ((2 * np.arange(32) + 1) * side // 64 for side in color[0].shape)
    grid = np.stack([np.abs(channel[np.ix_(rows, columns)]) for channel in color], -1) @ LUMA
    lit = grid[grid > BLACK]
    steps = np.round(-EXPOSURE_STEPS_PER_OCTAVE * np.log2(lit).sum() / max(lit.size, 1))
    return float(MIDDLE_GREY * np.exp2(steps / EXPOSURE_STEPS_PER_OCTAVE))


def jitter_phases(area_ratio: float) -> int:
    """The length of the recommended jitter cycle, for so many output pixels a render pixel."""
    return math.ceil(8 * area_ratio)
