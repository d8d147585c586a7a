"""The pictures to train on: renders, textures and drawings, as 8-bit sRGB."""

import random
import string
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ..clips import capture
from ..sequences import read_clip

DRAWING_SIDE = 320
LETTERS = string.ascii_letters + string.digits + ".,:%/+-()" + 12 * " "


def render(folder: Path, subtexel: str, assets: Path | None, scenes: int, height: int) -> None:
    """Renders one frame of each of `scenes` random scenes, unless `folder` has them already."""
    size = f"{height * 16 // 9}x{height}"
    shot = {"--scale": 1, "--frames": 1, "--samples": 16}
    capture(
        folder, subtexel, assets, {"--scene": "random", "--clips": scenes, "--size": size, **shot}
    )


def rendered(sequence: Path, dice: random.Random) -> Image.Image:
    """A sequence's last frame under a random tone curve; now and then with no anti-aliasing."""
    clip = read_clip(sequence)
    frame = clip.inputs[-1, ..., :3] if dice.random() < 0.15 else clip.references[-1]
    light = frame.astype(np.float32).clip(0) * clip.values[-1, 3] * 2 ** dice.uniform(-0.5, 1.5)
    shown = light / (1 + light) if dice.random() < 0.6 else light.clip(0, 1)
    picture = Image.fromarray((255 * shown ** (1 / 2.2)).round().astype(np.uint8))
    return picture if dice.random() < 0.6 else _resized(picture, dice.uniform(0.6, 1.4))


def texture(path: Path, dice: random.Random) -> Image.Image:
    """A picture file over a plain colour, shrunk enough to lose the marks of JPEG."""
    with Image.open(path) as file:
        picture = file.convert("RGBA")
    backed = Image.alpha_composite(Image.new("RGBA", picture.size, _colour(dice)), picture)
    return _resized(backed.convert("RGB"), dice.uniform(0.5, 0.8))


def softened(picture: Image.Image, dice: random.Random) -> Image.Image:
    """The picture with a lens's softness, as photographs and filtered frames have."""
    return _resized(picture, dice.uniform(1.1, 2.2))


def drawing(dice: random.Random) -> Image.Image:
    """Flat shapes, lines and text, as interfaces and stylised games have."""
    samples = dice.choice((1, 2, 2, 3, 4, 4))
    side = samples * DRAWING_SIDE
    picture = Image.new("RGB", (side, side), _colour(dice))
    pen = ImageDraw.Draw(picture)

    def points(count: int) -> list[tuple[float, float]]:
        x, y = dice.uniform(0, side), dice.uniform(0, side)
        wide, tall = (side * 2 ** dice.uniform(-5, -0.5) for _ in range(2))
        return [(dice.gauss(x, wide), dice.gauss(y, tall)) for _ in range(count)]

    def box() -> list[float]:
        xs, ys = map(sorted, zip(*points(2), strict=True))
        return [xs[0], ys[0], xs[1], ys[1]]

    for _ in range(dice.randint(10, 40)):
        pen.polygon(points(3), _colour(dice))
        pen.polygon(points(4), _colour(dice))
        dice.choice((pen.ellipse, pen.rectangle))(box(), _colour(dice))
    for _ in range(dice.randint(0, 16)):
        pen.line(points(2), _colour(dice), round(samples * 2 ** dice.uniform(-0.5, 2.5)))
    for _ in range(dice.randint(0, 10)):
        size = samples * round(2 ** dice.uniform(3.6, 5.8))
        pen.text(
            (dice.uniform(-0.1, 0.7) * side, dice.uniform(0, 1) * side),
            "".join(dice.choices(LETTERS, k=dice.randint(4, 20))),
            _colour(dice),
            ImageFont.load_default(size),
            stroke_width=dice.choice((0, 0, size // 24, size // 10)),
            stroke_fill=dice.choice((None, _colour(dice))),
        )
    kernel = dice.choice((Image.Resampling.BOX, Image.Resampling.BOX, Image.Resampling.BICUBIC))
    return picture.resize((DRAWING_SIDE, DRAWING_SIDE), kernel)


def _colour(dice: random.Random) -> tuple[int, ...]:
    grey, colourfulness = dice.uniform(-20, 275), dice.choice((0, 20, 50, 90))
    return tuple(min(max(round(dice.gauss(grey, colourfulness)), 0), 255) for _ in range(3))


def _resized(picture: Image.Image, scale: float) -> Image.Image:
    size = round(scale * picture.width), round(scale * picture.height)
    return picture.resize(size, Image.Resampling.LANCZOS)
