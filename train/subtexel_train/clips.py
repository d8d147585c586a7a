"""Renders the training clips with `subtexel capture`, and finds and loads clips."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import torch

from .library import Library
from .sequences import Clip, SequenceError, read_clip
from .sketches import sketch

FRAMES = 32
SKETCHES_PER_TEN_CLIPS = 8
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
        if count == 0:
            continue
        options = {
            "--scene": scene,
            "--seed": seed,
            "--clips": count,
            "--size": f"{across}x{down}",
            "--frames": FRAMES,
            "--samples": samples,
        }
        capture(folder / name, subtexel, assets, options)


def capture(folder: Path, subtexel: str, assets: Path | None, options: dict[str, object]) -> None:
    """Runs `subtexel capture --vary` into `folder`, which appears whole, unless it is there."""
    if folder.is_dir():
        return
    partial = folder.with_name(f".{folder.name}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    options = {**options, "--output": partial, **({"--assets": assets} if assets else {})}
    arguments = [f"{option}={value}" for option, value in options.items()]
    subprocess.run([subtexel, "capture", "--vary", *arguments], check=True)
    partial.rename(folder)


def load(
    folders: list[Path], device: torch.device, share: slice = slice(None), sketched: bool = False
) -> Library:
    """The sequences in and under `folders`, or one process's `share`; and sketches, if asked."""
    found = sorted({path.parent for folder in folders for path in folder.rglob("sequence.json")})
    if not found[share]:
        names = ", ".join(map(str, folders))
        raise SequenceError(f"{names}: too few sequences; found {len(found)}")
    workers = min(len(found), os.cpu_count() or 1)
    with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
        clips = pool.map(read_clip, found[share])
        if sketched:
            clips = _with_sketches(clips, range(len(found))[share], device)
        return Library(clips, device)


def _with_sketches(clips: Iterator[Clip], seeds: range, device: torch.device) -> Iterator[Clip]:
    for seed, clip in zip(seeds, clips, strict=True):
        yield clip
        if seed % 10 >= 10 - SKETCHES_PER_TEN_CLIPS:
            yield sketch(seed, torch.from_numpy(clip.references[-1]).to(device).float())
