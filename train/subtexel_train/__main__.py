"""The command line: `python -m subtexel_train --help`."""

import argparse
import os
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

import torch
from safetensors import SafetensorError
from torch import distributed

from . import clips
from .evidence import Method
from .files import write_whole
from .library import Library
from .network import WIDTHS, Network
from .neural import Neural
from .run import Recipe, run
from .scores import score
from .sequences import SequenceError
from .shader_constants import SHADERS
from .temporal import CONSTANTS_FILE, Temporal
from .trainer import Shape

BUILT_IN_MODELS = SHADERS.parents[1] / "models"


def _size(text: str) -> tuple[int, int]:
    width, height = text.lower().split("x")
    return int(width), int(height)


def _positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("it must be at least 1")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m subtexel_train")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, text: str, steps: int, rate: float) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=text, description=text)
        sub.add_argument("--steps", type=_positive, default=steps, help="default %(default)s")
        sub.add_argument("--rate", type=float, default=rate, help="default %(default)s")
        sub.add_argument("--crops", type=_positive, default=Shape.crops, help="crops in a step")
        sub.add_argument("--cells", type=_positive, default=Shape.cells, help="half a crop's side")
        sub.add_argument("--eager", action="store_true", help="do not compile, for short runs")
        return sub

    train = command("train", "render clips, train a network and export it", 18000, 0.007)
    fit = command("fit-temporal", "render clips and refit the temporal constants", 2000, 0.012)
    tune = command("fine-tune", "adapt a network to your own captures", 1000, 0.002)
    for sub in (train, fit):
        sub.add_argument("--work", type=Path, required=True, help="for clips and checkpoints")
        sub.add_argument("--assets", type=Path, help="models, textures and skies for the scenes")
        sub.add_argument("--clips", type=_positive, default=150, help="default %(default)s")
        sub.add_argument("--size", type=_size, default=(480, 270), help="of the smaller clips")
        sub.add_argument("--subtexel", default="subtexel", help="the command that renders")
    for sub in (train, tune):
        sub.add_argument("--method", choices=WIDTHS, default="full")
        sub.add_argument("-o", "--output", type=Path, required=True, help="the model file to write")
    fit.add_argument("-o", "--output", type=Path, default=SHADERS / CONSTANTS_FILE)
    tune.add_argument("captures", type=Path, nargs="+", help="sequences with references")
    tune.add_argument("--model", type=Path, help="start from this file, not the built-in weights")
    tune.add_argument("--check", type=Path, nargs="+", help="other sequences, to score the gain on")
    return parser


def _method(args: argparse.Namespace) -> Method:
    if args.command == "fit-temporal":
        return Temporal()
    if args.command == "train":
        return Neural(Network(args.method))
    return Neural(Network.load(args.model or BUILT_IN_MODELS / f"{args.method}.safetensors"))


def _report(label: str, method: Method, library: Library) -> None:
    scores = torch.tensor([score(method, library, index) for index in range(library.count)])
    psnr, stability = scores.mean(0).tolist()
    print(f"{label}: PSNR {psnr:.2f} dB, stability {stability:.2f} dB", flush=True)


def _main(args: argparse.Namespace) -> None:
    rank, ranks = int(os.environ.get("RANK", "0")), int(os.environ.get("WORLD_SIZE", "1"))
    device = torch.device("cpu")
    if torch.cuda.is_available():
        device = torch.device("cuda", int(os.environ.get("LOCAL_RANK", "0")))
        torch.cuda.set_device(device)
        torch.set_float32_matmul_precision("high")
    if ranks > 1:
        # The others wait while the first renders.
        distributed.init_process_group(timeout=timedelta(days=1))
    if not args.output.parent.is_dir():
        raise FileNotFoundError(f"there is no folder {args.output.parent} to write into")

    # Every process starts from the same weights, and then draws its own crops.
    torch.manual_seed(0)
    method = _method(args).to(device)
    torch.manual_seed(1 + rank)
    if args.command == "fine-tune":
        folders, checkpoint = args.captures, None
    else:
        folders = [args.work / "clips"]
        checkpoint = args.work / f"{getattr(args, 'method', 'temporal')}.checkpoint"
        if rank == 0:
            clips.render(folders[0], args.subtexel, args.assets, args.clips, args.size)
        if ranks > 1:
            distributed.barrier()

    check = clips.load(args.check, device) if rank == 0 and getattr(args, "check", None) else None
    if check:
        _report("before", method, check)
    compiled = device.type == "cuda" and not args.eager
    recipe = Recipe(args.steps, args.rate, Shape(args.crops, args.cells), compiled)
    library = clips.load(folders, device, slice(rank, None, ranks), args.command != "fine-tune")
    run(method, library, recipe, checkpoint, rank == 0)
    if rank == 0:
        if isinstance(method, Neural):
            method.network.export(args.output)
        elif isinstance(method, Temporal):
            write_whole(args.output, method.shader_text().encode())
        print(f"wrote {args.output}")
    if check:
        _report("after", method, check)
    if ranks > 1:
        distributed.destroy_process_group()


if __name__ == "__main__":
    try:
        _main(_parser().parse_args())
    except (
        SequenceError,
        SafetensorError,
        OSError,
        ValueError,
        subprocess.SubprocessError,
    ) as error:
        sys.exit(f"error: {error}")
