"""The shaders' named constants, read from the WGSL so that each is written once."""

import re
from pathlib import Path

SHADERS = Path(__file__).parents[2] / "crates/subtexel/src/shaders"
_CONSTANT = re.compile(r"^(const (\w+) = )(-?[\d.]+(?:e-?\d+)?)u?;", re.MULTILINE)


def read_constants(*names: str) -> dict[str, float]:
    """Every plain number that these shader files name."""
    text = "".join((SHADERS / name).read_text(encoding="utf-8") for name in names)
    return {match[2]: float(match[3]) for match in _CONSTANT.finditer(text)}


def with_constants(name: str, values: dict[str, float]) -> str:
    """The text of a shader file, with new values for all its constants."""
    text = (SHADERS / name).read_text(encoding="utf-8")
    return _CONSTANT.sub(lambda match: f"{match[1]}{float(f'{values[match[2]]:.3g}')};", text)
