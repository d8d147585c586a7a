"""Renders pictures, trains the spatial network on them, scores it and writes its weights."""

import argparse
import random
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from . import pictures
from .network import Network
from .samples import Samples, draw_samples
from .scores import gains
from .trainer import train

SHARES = {"renders": 0.35, "textures": 0.1, "softened": 0.38, "drawings": 0.17}
# One picture in this many is scored, and not trained on.
HELD_OUT = 12
SOFTENED = 5 * HELD_OUT
SAMPLES_PER_DRAW = 4096


def parse(arguments: list[str] | None = None) -> argparse.Namespace:
    """The options."""
    parser = argparse.ArgumentParser("python -m subtexel_train.spatial", description=__doc__)
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, help="the .safetensors file to write")
    add("--work", type=Path, required=True, help="the folder that keeps the renders")
    add("--assets", type=Path, help="models and skies, with pictures in its folder `textures`")
    add("--subtexel", default="subtexel", help="the command that renders")
    add("--scenes", type=int, default=84, help="how many scenes to render, and to draw")
    add("--height", type=int, default=432, help="of the renders")
    add("--draws", type=int, default=600, help="how many shrunken pairs to take samples from")
    add("--steps", type=int, default=7000)
    add("--batch", type=int, default=2048)
    return parser.parse_args(arguments)


def gather(options: argparse.Namespace, dice: random.Random) -> dict[str, list[Tensor]]:
    """Each kind's pictures, as [rgb, y, x]."""
    folder = options.work / "spatial"
    pictures.render(folder, options.subtexel, options.assets, options.scenes, options.height)
    textures = sorted(options.assets.glob("textures/*.[jp][pn]g")) if options.assets else []
    kinds = {
        "renders": [pictures.rendered(path, dice) for path in sorted(folder.iterdir())],
        "textures": [pictures.texture(path, dice) for path in textures],
        "drawings": [pictures.drawing(dice) for _ in range(options.scenes)],
    }
    # Each stays held out, or not, with the picture that it comes from.
    sources = (kinds[kind][:SOFTENED] for kind in ("renders", "textures"))
    kinds["softened"] = [pictures.softened(p, dice) for found in sources for p in found]
    return {
        kind: [torch.from_numpy(np.array(p)).permute(2, 0, 1) for p in found]
        for kind, found in kinds.items()
        if len(found) > 1
    }


def sample(kinds: dict[str, list[Tensor]], draws: int, dice: random.Random) -> list[Samples]:
    """Samples of the pictures that are not held out."""
    groups = [[p for index, p in enumerate(found) if index % HELD_OUT] for found in kinds.values()]
    chosen = dice.choices(groups, [SHARES[kind] for kind in kinds], k=draws)
    return [draw_samples(dice.choice(group), SAMPLES_PER_DRAW, dice) for group in chosen]


def report(network: Network, kinds: dict[str, list[Tensor]]) -> None:
    """Prints the scores of the held-out pictures."""
    for kind, found in kinds.items():
        scores = {ratio: gains(network, found[::HELD_OUT], ratio) for ratio in (1.5, 2, 3)}
        cells = (f"{ratio}x {psnr:+.2f} ({calm:+.2f})" for ratio, (psnr, calm) in scores.items())
        print(f"{kind}, dB over Lanczos 3 in PSNR (and steadiness): {', '.join(cells)}")


def main() -> None:
    """Runs the command."""
    options, dice = parse(), random.Random(0)
    torch.manual_seed(0)
    # More threads gain little on tensors this small, and would change the rounding.
    torch.set_num_threads(1)
    kinds = gather(options, dice)
    network = train(sample(kinds, options.draws, dice), options.steps, options.batch)
    network.export(options.output)
    report(network, kinds)


if __name__ == "__main__":
    main()
