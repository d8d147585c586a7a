"""A whole run: the schedule, progress and checkpoints."""

import io
from dataclasses import dataclass
from pathlib import Path

import torch

from .evidence import Method
from .files import write_whole
from .library import Library
from .sequences import SequenceError
from .trainer import Shape, Trainer

WARM_UP_STEPS = 30
# The last share of the steps, over which the rate falls to zero.
DECAY_SHARE = 0.7
CHECKPOINT_STEPS = 500


@dataclass(frozen=True)
class Recipe:
    """How long and how hard to train."""

    steps: int
    rate: float
    shape: Shape
    compiled: bool


def run(
    method: Method, library: Library, recipe: Recipe, checkpoint: Path | None, saves: bool
) -> None:
    """Trains `method`, going on from `checkpoint` if that exists."""
    _check(library, recipe.shape)
    trainer = Trainer(method, recipe.shape, library.device, recipe.compiled)
    step = trainer.stepper(library)
    kept = torch.nn.ModuleDict({"method": method, "optimiser": trainer.optimiser})
    done = 0
    if checkpoint and checkpoint.exists():
        saved = torch.load(checkpoint, library.device, weights_only=True)
        kept.load_state_dict(saved["state"])
        done = saved["steps"]
        print(f"going on from step {done}", flush=True)

    for index in range(done + 1, recipe.steps + 1):
        remaining = (recipe.steps + 1 - index) / (DECAY_SHARE * recipe.steps)
        trainer.optimiser.rate.fill_(recipe.rate * min(index / WARM_UP_STEPS, remaining, 1))
        step()
        if saves and (index % CHECKPOINT_STEPS == 0 or index == recipe.steps):
            print(f"step {index} of {recipe.steps}: loss {trainer.loss:.3f}", flush=True)
            if checkpoint:
                contents = io.BytesIO()
                torch.save({"state": kept.state_dict(), "steps": index}, contents)
                write_whole(checkpoint, contents.getvalue())


def _check(library: Library, shape: Shape) -> None:
    frames, side = int(library.frames.min()), int(library.output_size.min())
    if frames < shape.frames:
        raise SequenceError(f"every sequence needs {shape.frames} frames, and one has {frames}")
    if side < 2 * shape.cells:
        raise SequenceError(f"crops are {2 * shape.cells} pixels a side, and a sequence has {side}")
    if not library.has_every_reference():
        raise SequenceError("training needs a reference for every frame")
