"""Renders the training clips with `subtexel capture`, and finds and loads clips."""

import os
import shutil
import subprocess
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import torch

from .library import Library
from .sequences import SequenceError, read_clip

FRAMES = 32
ISOLATING_SCENES = (
    "thin-lines",
    "highlights",
    "disocclusion",
    "particles",
    "scrolling",
    "shadows",
    "jitter",
)


def render(
    folder: Path, subtexel: str, assets: Path | None, clips: int, size: tuple[int, int]
) -> None:
    """Fills `folder` with about `clips` clips. Groups that are already whole are kept."""
    width, height = size
    # Larger frames have less aliasing and faster motion, as real ones do.
    groups = {
        "small": ("random", 0, round(0.46 * clips), (width, height), 16),
        "large": ("random", 500_000, round(0.4 * clips), (2 * width, 2 * height), 8),
        **{name: (name, 0, round(0.02 * clips), size, 16) for name in ISOLATING_SCENES},
    }
    for name, (scene, seed, count, (across, down), samples) in groups.items():
        if count == 0 or (folder / name).is_dir():
            continue
        partial = folder / f".{name}.partial"
        shutil.rmtree(partial, ignore_errors=True)
        options = {
            "--scene": scene,
            "--seed": seed,
            "--clips": count,
            "--size": f"{across}x{down}",
            "--frames": FRAMES,
            "--samples": samples,
            "--output": partial,
            **({"--assets": assets} if assets else {}),
        }
        arguments = [f"{option}={value}" for option, value in options.items()]
        subprocess.run([subtexel, "capture", "--vary", *arguments], check=True)
        partial.rename(folder / name)


def load(folders: list[Path], device: torch.device, share: slice = slice(None)) -> Library:
    """The sequences in and under `folders`, or one process's `share` of them."""
    found = sorted({path.parent for folder in folders for path in folder.rglob("sequence.json")})
    if not found[share]:
        names = ", ".join(map(str, folders))
        raise SequenceError(f"{names}: too few sequences; found {len(found)}")
    workers = min(len(found), os.cpu_count() or 1)
    with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
        return Library(pool.map(read_clip, found[share]), device)
